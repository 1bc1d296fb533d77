"""Timers keep time and free their memory, and the rule that starts play has the larger budget."""

import math

import pytest

from ruled import at_start, failure, play

HEAVY = "for _ = 1, 3000000 do end print('done')"
HOARD = "local hoard = string.rep('x', 200000)"  # 200 of these are past the memory budget


@pytest.mark.parametrize("owner", ["match", "a"])
@pytest.mark.parametrize("rate, seconds", [(60, 0.125), (64, 0.1), (10, 1 / 3), (240, 0.0051), (30, 0.01), (60, 0)])
def test_every_calls_on_the_tick_nearest_to_each_exact_time(tmp_path, owner, rate, seconds):
    rules = at_start(f"{owner}:every({seconds!r}, function() print(match.tick + 1) end)")
    exact = (math.floor(turn * max(seconds * rate, 1) + 0.5) for turn in range(1, 2001))
    assert play(tmp_path, rules, ticks=2000, tick_rate=rate).log == [str(tick) for tick in exact if tick <= 2000]


def test_timers_of_one_tick_keep_their_order_when_some_are_cancelled(tmp_path):
    rules = at_start("""local timers = {}
        for i = 1, 8 do
          timers[i] = (i % 2 == 0 and a or match):every(0.05, function()
            print(i)
            if i == 2 then timers[2]:cancel() timers[3]:cancel() end
          end)
        end
        for _, i in ipairs { 1, 5, 8, 5 } do timers[i]:cancel() end""")
    assert play(tmp_path, rules, ticks=6).log == list("2467467")


@pytest.mark.parametrize("owner", ["match", "match.players[1]"])
def test_cancelled_timers_take_no_memory_beside_one_that_runs(tmp_path, owner):
    rules = f"""tick = function(match)
        local owner = {owner}
        owner:after(600, print)
        for _ = 1, 1000 do owner:after(600, print):cancel() end
    end"""
    assert play(tmp_path, rules, ticks=500)["state"] == "playing"


@pytest.mark.parametrize("next_in_slot_has_timers", [True, False])
def test_timers_of_removed_entities_take_no_memory(tmp_path, next_in_slot_has_timers):
    rules = f"""tick = function(match)
        {HOARD}
        if {str(not next_in_slot_has_timers).lower()} then match:spawn("thing", {{ x = 600, y = 600 }}) end
        local thing = match:spawn("thing", {{ x = 500, y = 500, lifetime = 0.05 }})
        thing:every(600, function() print(#hoard) end)
    end"""
    assert play(tmp_path, rules, ticks=600)["state"] == "playing"


def test_a_timer_kept_from_an_earlier_round_cancels_nothing_else(tmp_path):
    rules = at_start("local old = kept kept = a:after(0.1, function() print('due') end) if old then old:cancel() end")
    steps = [{"tick": 2, "request": "lobby"}]
    assert play(tmp_path, rules, ticks=30, steps=steps, round={"countdown": 0.1}).log == ["due"]


def test_play_starts_with_the_larger_budget_directly_and_after_a_countdown(tmp_path):
    steps = [{"tick": 2, "request": "lobby"}]
    assert play(tmp_path, at_start(HEAVY), ticks=30, steps=steps, round={"countdown": 0.1}).log == ["done"] * 2


def test_a_resume_has_only_a_ticks_budget(tmp_path):
    steps = [{"tick": 2, "request": "paused"}, {"tick": 5, "request": "playing"}]
    log = failure(tmp_path, at_start(HEAVY), ticks=10, steps=steps)
    assert log.count("done") == 1 and "work budget of 1000000 " in log
