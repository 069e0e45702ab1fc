# A variant holds only what differs from its base.
hackdsl: 1
title: $title
extends: $extends

# To change a rule, repeat the keys that lead to it, and give its
# new value. A new name adds an entry, such as a row or an action;
# `null` takes one away. In a calculation, `inherited` is the one
# that it replaces, as in `inherited + 1`. If a rule has an
# `explain`, change that to match.
#
# Here are some of the original's rules to begin with. Take the "# "
# off one, and off the keys that it sits under, and then change it.

$suggestions
