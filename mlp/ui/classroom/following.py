"""Keeps every open page in step with the teacher."""

import streamlit as st

from mlp.classroom.room import Room
from mlp.storage import LOCAL_OWNER
from mlp.training.presets import link_to
from mlp.ui import session
from mlp.ui.components import live_view, show_text
from mlp.ui.rewind import forget_rewind

DESTINATIONS = {
    "train": "Train",
    "draw": "Draw",
    "inspection": "Inspect",
    "compare": "Compare",
    "data": "Data",
    "playground": "Playground",
    "handwriting": "The class's handwriting",
}


def class_state(room: Room, owner: str) -> str:
    """When this changes, so must the owner's page."""
    rules, students = room.rules, room.roster.students
    revoked = room.roster.revocations[owner]  # sending this is what cuts off a revoked browser
    if owner == LOCAL_OWNER:
        return str(hash((revoked, repr(rules), *students.values())))
    own = room.lab.allowance(owner), students.get(owner)
    return str(hash((revoked, rules.has_ended, rules.hides_names, rules.summons, *own)))


def follow_class(room: Room) -> None:
    """On every page, before its own script."""
    owner, rules = session.owner(), room.rules
    state = class_state(room, owner)
    obeyed = st.session_state.setdefault("summons", room.obeyed[owner])
    if owner != LOCAL_OWNER and obeyed < rules.summons:
        st.session_state["summons"] = room.obeyed[owner] = rules.summons
        query = {"lesson": rules.lesson} if rules.page == "learn" else {}
        if rules.brings_handout:
            query = link_to(room.handout_for(owner))
            forget_rewind()
            st.session_state.pop("address", None)  # so that even the same link is loaded afresh
        st.switch_page(f"pages/{rules.page}.py", query_params=query)
    with st.container(key="class-bar"):
        live_view("class", state=state)
        if student := room.roster.students.get(owner):
            with st.container(key="nickname"):
                show_text(room.name_of(student))
    with st.container():
        if rules.is_paused and owner != LOCAL_OWNER:
            st.warning("Your teacher has paused the class.", icon=":material/pause_circle:")
