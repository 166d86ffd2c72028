"""What shaped a run besides its settings."""

from mlp.training.plan import Plan

MOST_CHANGES_NAMED = 6


def interventions(plan: Plan) -> list[str]:
    """Each completes the sentence "This run ..."."""
    found = []
    if plan.first_step:
        found.append(f"branched from another at step {plan.first_step:,}")
    elif plan.has_head_start:
        found.append("started from another's weights")
    if plan.own_examples:
        found.append("learnt from corrections")
    if plan.edits:
        found.append("had weights edited by hand")
    if len(plan.changes) > MOST_CHANGES_NAMED:
        found.append(f"had its learning rate changed {len(plan.changes):,} times")
    elif plan.changes:
        changes = ", then ".join(f"to {lr:g} at step {step:,}" for step, lr in plan.changes)
        found.append(f"had its learning rate changed {changes}")
    return found
