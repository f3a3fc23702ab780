import itertools
import math

from shop.tariffs import quote

DEPOTS = "ams ath bcn ber bru bud cph dub hel lis lyo mad mil osl prg rig sto vie".split()


def test_every_lane_charges_what_was_agreed():
    for n, lane in enumerate(itertools.permutations(DEPOTS, 2)):
        # The same figures as in the task's setup.
        light, heavy = 1000 * (1 + n % 3), 1000 * (8 + n % 7)
        low, high, per_kg = 300 + n * 37 % 290, 700 + n * 53 % 290, 40 + n * 11 % 55
        for grams in (1, light, light + 1, heavy - 1, heavy, heavy + 1, heavy + 1000, heavy + 4500):
            further_kg = max(math.ceil((grams - heavy) / 1000), 0)
            assert quote(*lane, grams) == (low if grams <= light else high + per_kg * further_kg), (lane, grams)
