"""A lesson: read and explore, guess, run the experiment, and see it explained."""

import threading

import streamlit as st

from mlp.classroom.guesses import guess_of, record_guess
from mlp.lessons.lesson import Lesson
from mlp.lessons.measures import Results, with_results
from mlp.runs.run import Run
from mlp.training.presets import link_to
from mlp.ui import session
from mlp.ui.components import attempting, live_view, page_for, show_attempt
from mlp.ui.experiment_view import experiment_runs, experiment_state, results_of, start_experiment
from mlp.ui.explorers import EXPLORERS

_starting = threading.Lock()  # a whole class may press the button at once


def show_lesson(lesson: Lesson) -> None:
    runs = experiment_runs(session.lab(), session.experimenter(session.owner()), lesson)
    if _is_student() and not guess_of(session.owner(), lesson.id)[1]:
        runs = ()  # others have run it, but this student has yet to guess
    state, is_running = experiment_state(runs), any(run.is_active for run in runs)

    reading, exploring = st.columns([2, 3] if lesson.explorer else [3, 1], gap="large")
    with reading:
        st.markdown(lesson.text)
        guess = _ask_for_a_guess(lesson, has_run=bool(runs), is_running=is_running)
    if lesson.explorer:
        with exploring, st.container(border=True, key="explorer"):
            st.fragment(EXPLORERS[lesson.explorer])()

    with st.container():
        if runs:
            live_view(
                "experiment", runs[0].id, lesson=lesson.id, state=state, is_running=is_running
            )
        if results := results_of(lesson, runs):
            _explain(lesson, results, guess)
            if not (session.room() or all(run.is_kept for run in runs)):
                st.button("Save these runs", icon=":material/save:", on_click=_keep, args=(runs,))

    if lesson.maths:
        st.markdown("#### The maths, and the code that runs it", anchors=False)
    for maths in lesson.maths:
        formula, source = st.columns([1, 2], gap="medium", vertical_alignment="center")
        formula.latex(maths.formula)
        if maths.functions:
            source.code(maths.source, language="python")

    link = link_to(lesson.try_next)
    page = "Playground" if lesson.try_next.has_points else "Train"
    label = f"Go on in {page}, with this lesson's settings"
    st.page_link(page_for(link), label=label, icon=":material/arrow_forward:", query_params=link)


def _keep(runs: tuple[Run, ...]) -> None:
    for run in runs:
        run.keep()


def _ask_for_a_guess(lesson: Lesson, has_run: bool, is_running: bool) -> str | None:
    with st.container(border=True):
        question, key = f"**Guess first.** {lesson.question}", f"guess {lesson.id}"
        is_final = False
        if _is_student():
            kept, is_final = guess_of(session.owner(), lesson.id)
            st.session_state[key] = kept if kept in lesson.choices else None
        guess = st.radio(
            question,
            lesson.choices,
            None,
            key=key,
            persist_state="session",
            disabled=is_final,
            on_change=attempting(_tell_teacher, lesson, False),
        )
        if not (has_run and _is_student()):
            st.button(
                "Run it again" if has_run else "Run the experiment",
                key="experiment-start",
                type="secondary" if has_run else "primary",
                icon=":material/science:",
                on_click=attempting(_run_experiment, lesson),
                disabled=is_running
                or (_is_student() and (guess is None or session.allowance().is_held)),
            )
        show_attempt()
    return guess


def _is_student() -> bool:
    return not session.owns_computer()


def _tell_teacher(lesson: Lesson, is_final: bool) -> None:
    if _is_student():
        record_guess(session.owner(), lesson.id, st.session_state[f"guess {lesson.id}"], is_final)
        session.classroom().announce()


def _run_experiment(lesson: Lesson) -> None:
    _tell_teacher(lesson, is_final=True)
    lab, owner = session.lab(), session.experimenter(session.owner())
    with _starting:
        if not (_is_student() and experiment_runs(lab, owner, lesson)):
            start_experiment(lab, owner, lesson)


def _explain(lesson: Lesson, results: Results, guess: str | None) -> None:
    with st.container(border=True, key="explanation"):
        failed = [claim.text for claim in lesson.claims if not claim.holds(results)]
        if failed:
            st.warning(
                f"This run did not go as the lesson expects. It is not so that `{failed[0]}`."
            )
        elif guess == lesson.answer:
            st.success(f"You guessed right: {lesson.answer}")
        else:
            st.info(f"{'Not quite. ' if guess else ''}The answer: {lesson.answer}")
        st.markdown(with_results(lesson.explanation, results))
