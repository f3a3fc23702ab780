"""The sentence or two that a report opens with."""

from agentbench.analysis.comparison import lead
from agentbench.records.report import Result

TOO_FEW_SOLVED = 0.25


def recommend(ranked: list[Result]) -> str:
    unfinished = any(not result.complete for result in ranked) and any(result.score is not None for result in ranked)
    return _advice(ranked) + " The run is incomplete, so this may change." * unfinished


def _advice(ranked: list[Result]) -> str:
    """From the first suite of agentic tasks that has scores, else the first that has any."""
    scored = [result for result in ranked if result.score is not None]
    if not scored:
        if ranked and all(result.complete and not result.trials for result in ranked):
            return f"No verdict: nothing could be run ({ranked[0].stopped.removeprefix('not run: ')})."
        return "No verdict yet: no trial has a score."
    suite = next((result for result in scored if result.agentic), scored[0]).suite
    field = [result for result in scored if result.suite == suite]
    own = [result for result in field if result.kind != "scripted" and not result.baseline]
    best = (own or field)[0]
    if best.kind == "command":
        return (
            "; ".join(f"{each.subject}: {each.solve_rate:.0%} of {each.trials} runs were valid" for each in field) + "."
        )
    if best.kind == "recording":
        return f"{best.subject} ranks first, with {best.score:.2f}. These are recordings, so nothing was run."
    if best.kind == "scripted":
        return f"These are scripted yardsticks, not models: {best.subject} {_standing(best)}."
    who = (
        f"{best.subject} with the {best.agent} persona"
        if best.agent and best.agent not in best.subject
        else best.subject
    )
    if best.agentic and (best.solve_rate or 0) < TOO_FEW_SOLVED:
        return f"No model here showed that it can be your coding agent. The best, {who}, {_standing(best)}."
    opening = f"Choose {who}: it {_standing(best)}." if len(own) > 1 else f"{who} {_standing(best)}."
    return f"{opening} {_alternative(best, own[1:])}".strip()


def _standing(result: Result) -> str:
    assert result.interval
    low, high = result.interval
    words = f"scored {result.score:.1f} of {result.max_score:g} on {result.suite} (95%: {low:.1f} to {high:.1f})"
    words += f" and solved {result.solve_rate:.0%} of its trials"
    if result.tier:
        others = [tier for tier in result.tiers_spanned if tier != result.tier]
        return f"{words}, which is {result.tier}" + (f", though it may be {' or '.join(others)}" if others else "")
    return f"{words}, with no tier, since {result.no_tier_because}" if result.no_tier_because else words


def _alternative(best: Result, others: list[Result]) -> str:
    close = [other for other in others if (gap := lead(best, other)) and not gap.clear]
    if not close:
        return "It is clearly ahead of the rest." if others else ""
    # Few trials tell few subjects apart, so one in a lower tier isn't offered as just as good.
    equals = [
        other for other in close if other.tier == best.tier and (other.solve_rate or 0) >= (best.solve_rate or 0) / 2
    ]
    fastest = min([best, *equals], key=lambda result: result.duration_s or 0)
    if fastest is best:
        return f"It can't be told apart from {close[0].subject} yet" + (
            ", and is the fastest that is as good." if equals else "."
        )
    return (
        f"{fastest.subject} can't be told apart from it and is faster: "
        f"{fastest.duration_s:.1f} s a trial against {best.duration_s:.1f}."
    )
