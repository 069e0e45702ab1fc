"""Each game of this directory as a plain recurrence, written without hackdsl.

`select` is `max` for best play, or `fmean` for random play.
"""

from functools import cache
from itertools import product
from statistics import fmean


def list_faces(side_count):
    return range(1, side_count + 1)


def solve_orchard(select):
    @cache
    def harvest(cash, trees, season):
        return fmean(
            [tend(min(250, cash + 1 + trees * crop), trees, season + 1) for crop in range(3)]
        )

    @cache
    def tend(cash, trees, season):
        if season == 30:
            return cash
        values = [harvest(cash, trees, season)]
        if cash >= 10 and trees < 12:
            values.append(harvest(cash - 10, trees + 1, season))
        if trees:
            values.append(harvest(min(250, cash + 4), trees - 1, season))
        return select(values)

    return tend(10, 0, 0)


def solve_bakery(select):
    @cache
    def sell(stock, day):
        sales = [min(stock, a + b) for a, b in product(range(4), repeat=2)]
        return fmean(
            [6 * sold - (stock - sold) // 4 + order(stock - sold, day + 1) for sold in sales]
        )

    @cache
    def order(stock, day):
        if day == 40:
            return 0
        amounts = range(min(12, 24 - stock) + 1)
        return select([sell(stock + count, day) - (count and 8 + 2 * count) for count in amounts])

    return order(0, 0)


def solve_marathon(select):
    @cache
    def pace(distance, stamina, hour):
        if distance >= 275 or hour == 50:
            return distance >= 275

        def advance(side_count, bonus, cost):
            steps = list_faces(side_count)
            return fmean(
                [pace(distance + step + bonus, stamina - cost, hour + 1) for step in steps]
            )

        values = [pace(distance, min(8, stamina + 3), hour + 1), advance(4, 0, 0)]
        if stamina > 0:
            values.append(advance(6, stamina // 2, 1))
        if stamina > 2:
            values.append(advance(20, 0, 3))
        return select(values)

    return pace(0, 8, 0)


def solve_auction(select):
    @cache
    def reveal(hand, rival, prizes, lead):
        if not hand:
            return lead > 0

        def bid(prize, mine, theirs):
            gain = prize * ((mine > theirs) - (mine < theirs))
            return reveal(hand - {mine}, rival - {theirs}, prizes - {prize}, lead + gain)

        return fmean(
            select([fmean([bid(prize, mine, theirs) for theirs in rival]) for mine in hand])
            for prize in prizes
        )

    cards = frozenset(list_faces(6))
    return reveal(cards, cards, cards, 0)


def solve_troll(select):
    @cache
    def answer(hero, troll, burning, *supplies):
        if troll <= 0:
            return 1
        troll, burning = min(60, troll + (0 if burning else 2)), max(0, burning - 1)
        return fmean([act(hero - face - 1, troll, burning, *supplies) for face in list_faces(6)])

    @cache
    def act(hero, troll, burning, flasks, potions):
        if hero <= 0:
            return 0

        def attack(probability, bonus):
            miss, *hits = (
                answer(hero, troll - damage, burning, flasks, potions)
                for damage in (0, *range(bonus + 1, bonus + 7))
            )
            return probability * fmean(hits) + (1 - probability) * miss

        values = [attack(3 / 4, 4), attack(1 / 3, 14)]
        if flasks:
            values.append(answer(hero, troll - 3, 3, flasks - 1, potions))
        if potions:
            values.append(answer(min(40, hero + 16), troll, burning, flasks, potions - 1))
        return select(values)

    return act(40, 60, 0, 2, 2)


def solve_wagers(select):
    @cache
    def deal(purse, round_count):
        if purse >= 200 or round_count == 25:
            return purse >= 200

        def stake(amount, probability):
            won, lost = (deal(purse + change, round_count + 1) for change in (amount, -amount))
            return probability * won + (1 - probability) * lost

        return fmean(
            select([stake(purse * tenths // 10, probability) for tenths in (0, 1, 2, 4, 7)])
            for probability in (0.4, 0.5, 0.6, 0.7)
        )

    return deal(40, 0)


def solve_granary(select):
    @cache
    def drift(price, sacks, week):
        centre = price + (price < 8) - (price > 12)
        prices = [max(4, min(16, centre + change)) for change in range(-2, 3)]
        return fmean([trade(new_price, sacks, week + 1) for new_price in prices])

    @cache
    def trade(price, sacks, week):
        if week == 52:
            return 0
        counts = [count for count in range(-3, 4) if 0 <= sacks + count <= 10]
        return select(
            [drift(price, sacks + count, week) - count * (price + (count > 0)) for count in counts]
        )

    return trade(10, 0, 0)


def solve_circuit(select):
    @cache
    def drive(square, gear, tyres, turn):
        if square >= 199 or turn >= 28:
            return square >= 199

        def move(new_gear, change):
            target = square + 2 * new_gear + change
            wear = max(0, new_gear - 2) if target // 25 > square // 25 else 0
            if wear > tyres:
                return drive(square, 1, tyres, turn + 2)
            return drive(target, new_gear, tyres - wear, turn + 1)

        gears = range(max(1, gear - 1), min(5, gear + 1) + 1)
        return select(
            [fmean([move(new_gear, change) for change in (-1, 0, 1)]) for new_gear in gears]
        )

    return drive(0, 1, 6, 0)


def solve_red_black(select):
    @cache
    def deal(red, black):
        if red + black == 0:
            return 0
        total = (red and red * deal(red - 1, black)) + (black and black * deal(red, black - 1))
        return select([black - red, total / (red + black)])

    return deal(26, 26)


def solve_bandits(select):
    armours, damages = (3, 2, 4), (3, 4, 2)

    @cache
    def answer(hero, healths, sweeps):
        if not any(healths):
            return 1
        blows = [(1, damage) for damage, health in zip(damages, healths, strict=True) if health]
        return fmean([act(hero - sum(hits), healths, sweeps) for hits in product(*blows)])

    @cache
    def act(hero, healths, sweeps):
        if hero <= 0:
            return 0

        def strike(target, damage):
            remaining = (
                *healths[:target],
                max(0, healths[target] - damage),
                *healths[target + 1 :],
            )
            return answer(hero, remaining, sweeps)

        values = [
            fmean(
                strike(target, damage if face >= armours[target] else 0)
                for face, damage in product(list_faces(6), range(4, 8))
            )
            for target in range(3)
            if healths[target]
        ]
        if sweeps:
            values.append(answer(hero, tuple(max(0, health - 2) for health in healths), sweeps - 1))
        return select(values)

    return act(28, (6, 14, 9), 2)


def solve_fishery(select):
    @cache
    def spawn(fish, boats, year):
        grown = fish + fish * (80 - fish) // 200
        return fmean([plan(min(80, grown + extra), boats, year + 1) for extra in range(3)]) - boats

    @cache
    def plan(fish, boats, year):
        if year == 30:
            return 0

        def sail(count):
            hauls = [min(fish, count * fish * luck // 40) for luck in (2, 3, 4)]
            return fmean([3 * haul + spawn(fish - haul, boats, year) for haul in hauls]) - 2 * count

        values = [sail(count) for count in range(boats + 1)]
        if boats < 6:
            values.append(spawn(fish, boats + 1, year) - 15)
        return select(values)

    return plan(50, 1, 0)


def solve_florist(select):
    @cache
    def order(fresh, old, day):
        if day == 28:
            return 0
        extras = list_faces(6) if day % 7 >= 5 else [0]
        demands = [usual + extra for usual, extra in product(range(4), extras)]

        def sell(amount, demand):
            unsold = max(0, fresh - max(0, demand - old))
            return 7 * min(fresh + old, demand) + order(amount, unsold, day + 1)

        return select(
            [
                fmean([sell(amount, demand) for demand in demands]) - (amount and 2 + 3 * amount)
                for amount in range(11)
            ]
        )

    return order(0, 0, 0)


def solve_regatta(select):
    @cache
    def shift(distance, lane, tack, wind, minute):
        winds = [max(-2, min(2, wind + change)) for change in (-1, 0, 1)]
        return fmean([steer(distance, lane, tack, new_wind, minute + 1) for new_wind in winds])

    @cache
    def steer(distance, lane, tack, wind, minute):
        if distance >= 150 or minute == 40:
            return distance >= 150

        def advance(bonus, side_count, new_lane):
            gains = [bonus + face for face in list_faces(side_count)]
            return fmean([shift(distance + gain, new_lane, tack, wind, minute) for gain in gains])

        values = [
            advance(1 + (tack * wind > 0), 2, lane),
            shift(distance + 1, lane, -tack, wind, minute),
        ]
        if abs(lane + tack) <= 4:
            values.append(advance(2 + tack * wind, 3, lane + tack))
        return select(values)

    return steer(0, 0, 1, 0, 0)


def solve_columns(select):
    @cache
    def deal(heights, discards, drawn):
        if drawn == 20:
            return 0

        def stack(index, card):
            total = heights[index] + card
            points = (index + 1) * ((total == 11) - (total > 11))
            new_heights = (*heights[:index], total if total < 11 else 0, *heights[index + 1 :])
            return points + deal(new_heights, discards, drawn + 1)

        skips = [deal(heights, discards - 1, drawn + 1)] if discards else []
        return fmean(
            select([stack(index, card) for index in range(3)] + skips) for card in list_faces(8)
        )

    return deal((0, 0, 0), 2, 0)


def solve_wyvern(select):
    @cache
    def answer(mage, wyvern, mana, poison, blows):
        wyvern -= 3 * (poison > 0)
        if wyvern <= 0:
            return 1
        return fmean(
            (0.25 if is_diving else 0.75) * 2 * act(mage - blow, wyvern, mana, poison, is_diving)
            for blow, is_diving in product(blows, (True, False))
        )

    @cache
    def act(mage, wyvern, mana, poison, is_diving):
        if mage <= 0:
            return 0
        blows, poison = (6, 7, 8, 9) if is_diving else (1, 2, 3), max(0, poison - 1)

        def attack(bonus, new_mana):
            damages = [bonus + face for face in list_faces(4)]
            return fmean([answer(mage, wyvern - hit, new_mana, poison, blows) for hit in damages])

        values = [
            attack(0, min(8, mana + 1)),
            answer(mage, wyvern, min(8, mana + 4), poison, blows),
        ]
        values += [attack(3 * power - 2, mana - power) for power in (2, 3, 4) if mana >= power]
        if mana >= 2:
            values.append(answer(mage, wyvern, mana - 2, 4, blows))
        if mana >= 1:
            values.append(answer(mage, wyvern, mana - 1, poison, (0,)))
        return select(values)

    return act(20, 70, 4, 0, False)


# The learner's settings were chosen with these in view, and without those.
TUNED_GAMES = {
    "orchard": solve_orchard,
    "bakery": solve_bakery,
    "marathon": solve_marathon,
    "auction": solve_auction,
    "troll": solve_troll,
    "wagers": solve_wagers,
    "granary": solve_granary,
    "circuit": solve_circuit,
    "red-black": solve_red_black,
    "bandits": solve_bandits,
}
HELD_OUT_GAMES = {
    "fishery": solve_fishery,
    "florist": solve_florist,
    "regatta": solve_regatta,
    "columns": solve_columns,
    "wyvern": solve_wyvern,
}
