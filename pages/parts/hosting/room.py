"""What the app says when it is open to a room."""

import segno
import streamlit as st

from pages.parts.state import host, session


def address() -> str:
    """The room's address, which the host picks if there are several. Empty if there is no room."""
    return session.workspace().lasting.get("room-address") or host.settings.room_address or ""


def whose_machine() -> str:
    settings = host.settings
    if settings.is_open_to_room and not session.workspace().is_host:
        how = "" if address().startswith("https:") else ", unencrypted"
        return (
            f"Your file goes to the machine that runs this app, at {address()}{how}. "
            "It stays in that machine's memory, and no other visitor can see it."
        )
    return "Your file stays in the memory of the machine that runs this app, and is sent nowhere else."


@st.dialog("Join on your own device")
def invitation(path: str = "") -> None:
    settings, code = host.settings, st.container()
    if settings.other_addresses:
        addresses = [settings.room_address, *settings.other_addresses]
        session.workspace().lasting["room-address"] = st.selectbox(
            "If it does not open, try another of this machine's addresses",
            addresses,
            addresses.index(address()),
            key="room-address",
        )
    code.image(segno.make(address() + path).png_data_uri(scale=12, border=2), width="stretch")
    code.code(address() + path, language=None, wrap_lines=True)
