"""How long thorough verification takes, against the caption that it checks."""

from arena.records.answers import Actor, Decoding
from arena.workflows.asking import Question
from arena.workflows.check.checking import CheckPlan, check_caption
from arena.workflows.check.jobs import write_caption
from arena.workflows.probing import Watch
from arena.workflows.scenes import Scenes
from scripts.bench.harness import CAPTION, Options, scratch_arena


def verification(_: Options) -> None:
    with scratch_arena() as arena:
        spec, actor = arena.catalog.resolve("smolvlm-500m:int8"), Actor("bench")
        arena.pool.warm(spec)
        for scene in Scenes(arena).load()[0]:
            question = Question(CAPTION, scene.picture.id, actor, "low", Decoding(150))
            caption = write_caption(arena, spec, question, Watch())
            result, usage = check_caption(arena, caption, CheckPlan("thorough"), actor), caption.reply.usage
            assert usage.seconds
            asked = sum(bool(finding.probes) for finding in result.findings)
            print(
                f"Verifying {usage.output_tokens} tokens ({asked} claims, {result.outcome}): "
                f"{result.seconds:.1f} s, {result.seconds / usage.seconds:.1f}x "
                f"the caption's {usage.seconds:.1f} s, target at most 1x",
                flush=True,
            )
