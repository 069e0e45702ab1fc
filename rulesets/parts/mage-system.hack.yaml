hackdsl: 1
title: Mage systems
about: What the GM decides about a computer system in mage-hacking, and how hard that makes it.
credit: >-
  Mechanics from "The Technological World" in Mage: The Ascension, 20th Anniversary Edition
  (Onyx Path Publishing). The wording is our own.
extends: [mage-dice, mage-traits]

# What you are likeliest to change:
#   system_difficulty   what makes a system easier or harder
#   any `default`       the usual system and job at your table

seats: [hacker]

inputs:
  exploit:
    title: Hacker's exploit
    ask: How many successes went into the hacker's exploit?
    range: 0..20
    default: 0
  security:
    title: Custom security
    ask: How many successes went into its custom security?
    range: 0..20
    default: 0
  trinary:
    title: Trinary gear
    ask: Is the hacker's gear Trinary?
    default: false
  target_trinary:
    title: Trinary system
    ask: Is the system Trinary?
    default: false
  backdoor:
    title: Backdoor
    ask: Does the hacker have a backdoor into it?
    default: false

functions:
  hacking_pool: intelligence + computer
  system_difficulty:
    title: The system's difficulty
    explain: >-
      Custom security adds its successes, and an exploit takes its own off. A backdoor takes off 2.
      So does Trinary gear, and a Trinary system adds 2.
    value: difficulty - exploit + security + gear_gap - (backdoor_ease if backdoor else 0)
  # Trinary gear counts only against gear that is not, in difficulty and in hours alike.
  gear_gap: (2 if target_trinary else 0) - (2 if trinary else 0)
  backdoor_ease: 2  # House rule.

scenes:
  active:  # Its rules are in mage-intrusion.
    inputs:
      difficulty:
        ask: How hard is the system?
        default: 7
      needed:
        title: Successes needed
        ask: How many successes does the job take?
        range: 1..30
        default: 5
      hours:
        title: Hours in all
        ask: How many hours are there in all?
        range: 0..72
        step: 1/2
        default: 12  # House rule.
      entry_hours:
        title: Hours for the firewall
        ask: Hours for the firewall roll?
        range: 0..72
        step: 1/2
        default: 3  # House rule.
      max_window:
        title: Widest window
        ask: How wide can the window get?
        range: 1..30
        default: 10  # House rule.
      hurried:
        title: Hurried
        ask: Is the break-in hurried (Wits for the firewall)?
        default: false
      preparation:
        title: Preparation
        ask: How much does preparation ease the firewall?
        range: 0..10
        default: 0
      software:
        title: Guard programs
        ask: How much do guard programs hinder rolls inside?
        range: 0..10
        default: 0
      filing:
        title: Sloppy filing
        ask: How much does sloppy filing hinder the work?
        range: 0..10
        default: 0
      scope:
        title: Size of the job
        ask: How much does the job's size hinder the work?
        range: 0..10
        default: 0
      sensitive:
        title: Sensitive system
        ask: Does even a failed roll inside alert the sysadmin?
        default: false
      sweep:
        title: Hours between sweeps
        ask: How many hours pass between sweeps?
        range: 1..12
        default: 4
      admin:
        title: Sysadmin's dice
        ask: How many dice does the sysadmin have?
        range: 0..30
        default: 6
      pit_bulls:
        title: Attack programs
        ask: Do attack programs join a chase?
        default: false

  static:
    title: A system that nobody is watching
    about: >-
      No sysadmin is on watch, so there is no window and no chase. Roll Intelligence + Computer
      against the system until the job is done, or a botch locks you out.
    like: extended
    inputs:
      difficulty:
        ask: How hard is the system?
        default: 7
    functions:
      job_pool: hacking_pool
      job_difficulty: system_difficulty
    states:
      toil:
        explain: "{inherited}"
        cases:
          ruined: {go: locked_out}
    outcomes:
      botched: null
      locked_out:
        explain: You botch, and the system notices.
        say: The system notices, and locks you out.

  roll: {}  # Named only to put the two scenes above first.
