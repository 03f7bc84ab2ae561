"""What the app says when it is open to a room."""

import segno
import streamlit as st

from pages.parts.state import host, session


def whose_machine() -> str:
    settings = host.settings
    if settings.is_open_to_room and not session.workspace().is_host:
        return (
            f"Your file goes to the machine that runs this app, at {settings.room_address}, unencrypted. "
            "It stays in that machine's memory, and no other visitor can see it."
        )
    return "Your file stays in the memory of the machine that runs this app, and is sent nowhere else."


@st.dialog("Join on your own device")
def invitation(path: str = "") -> None:
    address = (host.settings.room_address or "") + path
    st.image(segno.make(address).png_data_uri(scale=12, border=2), width="stretch")
    st.code(address, language=None)
