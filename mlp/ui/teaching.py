"""The Draw page's corrections, and fine-tuning on them."""

from typing import Any

from mlp.figures.pictures import ink_picture
from mlp.reading.reader import Digit
from mlp.runs.corrections import add_correction, as_examples, corrections_of, remove_correction
from mlp.runs.lab import Lab
from mlp.runs.run import Run
from mlp.training.evaluation import score
from mlp.training.model import Model
from mlp.training.progress import explain_ending
from mlp.ui import wording
from mlp.ui.live_requests import whole_number

MOST_SHOWN = 40


def serve(
    lab: Lab, owner: str, request: dict[str, Any], model: Model, name: str, digit: Digit | None
) -> dict[str, Any]:
    """Do what the request asks, and describe the result."""
    label = whole_number(request.get("it_was"), len(model.classes))
    if digit and label is not None:
        add_correction(owner, digit.pixels, label)
    if (unwanted := whole_number(request.get("forget"), 2**63)) is not None:
        remove_correction(owner, unwanted)
    corrections = corrections_of(owner)
    if request.get("fine_tune") and corrections:
        lab.fine_tune(owner, model, name, as_examples(corrections))

    copy = lab.latest(owner, "draw")
    return {
        "count": len(corrections),
        "corrections": [
            {"id": each.id, "label": model.classes[each.label], "picture": ink_picture(each.pixels)}
            for each in corrections[:MOST_SHOWN]
        ],
        "copy": copy and copy.origin and before_and_after(copy),
    }


def before_and_after(run: Run) -> dict[str, Any]:
    origin, model, name = run.origin, run.model(), wording.run_name(run)
    assert origin is not None
    if run.failure:
        return {"message": f"Fine-tuning had to stop. {run.failure}"}
    if model is None or not model.progress.ending:
        done = run.step / run.plan.total_steps
        return {"working": True, "message": f"Fine-tuning a copy… {done:.0%}"}
    if run.has_diverged:
        return {"message": explain_ending(run.plan, model.progress)}

    def out_of_all(accuracy: float) -> str:
        return f"{round(accuracy * len(origin.examples))} of {len(origin.examples)}"

    after = score(model.network, model.scaling, origin.examples).accuracy
    return {
        "id": run.id,
        "message": f"{name} is ready. The original, {origin.name}, is unchanged.",
        "own_before": out_of_all(origin.own_accuracy),
        "own_after": out_of_all(after),
        "mnist_before": f"{origin.validation_accuracy:.2%}",
        "mnist_after": f"{model.validation_accuracy:.2%}",
    }
