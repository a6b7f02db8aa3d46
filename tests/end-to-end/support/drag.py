"""Drops a file on a window, as a file manager does it (the XDND protocol)."""

from pathlib import Path

from Xlib import X
from Xlib.display import Display
from Xlib.protocol.event import ClientMessage, SelectionNotify

XDND_VERSION = 5


def drop_file(display_name: str, window_id: int, *paths: Path) -> None:
    display = Display(display_name)
    atom = display.intern_atom
    target = display.create_resource_object("window", window_id)
    source = display.screen().root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
    source.set_selection_owner(atom("XdndSelection"), X.CurrentTime)
    for message, data in (
        ("XdndEnter", [XDND_VERSION << 24, atom("text/uri-list"), 0, 0]),
        ("XdndPosition", [0, 100 << 16 | 100, X.CurrentTime, atom("XdndActionCopy")]),
        ("XdndDrop", [0, X.CurrentTime, 0, 0]),
    ):
        target.send_event(
            ClientMessage(window=target, client_type=atom(message), data=(32, [source.id, *data]))
        )
    while (asked := display.next_event()).type != X.SelectionRequest:
        pass
    target.change_property(
        asked.property, asked.target, 8, "".join(f"{path.as_uri()}\r\n" for path in paths).encode()
    )
    fields = ("time", "requestor", "selection", "target", "property")
    target.send_event(SelectionNotify(**{field: getattr(asked, field) for field in fields}))
    while display.next_event().client_type != atom("XdndFinished"):
        pass
    display.close()
