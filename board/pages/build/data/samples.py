"""The download of samples as CSV."""

import streamlit as st

from board.menus.saving import file_name
from board.view import markup
from board.workspace import Situation, Workspace
from engine.learning import most_samples, samples_csv


def show(workspace: Workspace) -> None:
    scene = workspace.scene
    net = Situation(scene).network
    if not net.graph.observed:
        return
    remarks = {
        "One row a sample of the joint distribution, as CSV.": True,
        "Findings play no part.": scene.evidence,
        "The interventions are in force.": scene.interventions,
        "Decisions are fixed at the action taken or the best policy.": not scene.network.plain,
        "Hidden variables are left out.": net.graph.hidden,
    }
    about = " ".join(remark for remark, holds in remarks.items() if holds)
    st.html(markup.heading("Data from the tables") + markup.aside(about))
    most = max(most_samples(net), 1)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        count = st.number_input("Samples", 1, most, min(1000, most), step=1000, width=140)
        seed = st.number_input("Seed", 0, 2**31, width=80)
        st.download_button(
            "Download .csv",
            lambda: samples_csv(net, count, seed),
            file_name(f"{scene.title} samples", ".csv"),
            on_click="ignore",
        )
