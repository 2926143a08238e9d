"""The sections and statements of a .qnp file. After a mistake, reading goes on at the next one."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from qsim.formats.qnp.properties import PROPERTIES, Fields, read_name, read_number
from qsim.formats.qnp.tokens import Cursor, Token, Unreadable
from qsim.model.errors import Mistake, did_you_mean, shown
from qsim.model.fields.numbers import SPAN

_VARIABLE_TYPES = "INTEGER", "REAL", "BOOLEAN", "STRING", "REF", "FLAG", "FILE"


@dataclass
class Station:
    name: Token
    keywords: dict[str, Token] = field(default_factory=dict)
    """Where each property was given."""
    fields: Fields = field(default_factory=lambda: {"type": "server"})
    is_whole: bool = True
    """False after a mistake, which may have hidden a property."""


@dataclass
class Script:
    """What a file says, before its names are checked."""

    queues: list[Token] = field(default_factory=list)
    stations: list[Station] = field(default_factory=list)
    tmax: float | None = None
    command: Token | None = None
    """SIMUL or SOLVE."""
    has_all_names: bool = True
    """False after a mistake that may have hidden a queue or a station."""


class Parser:
    def __init__(self, text: str) -> None:
        self.script = Script()
        self._cursor = Cursor(text)
        self._sections: dict[str, Callable[[], None]] = {
            "/DECLARE/": self._declaration,
            "/STATION/": self._property,
            "/CONTROL/": self._control,
            "/EXEC/": self._command,
        }
        self._station: Station | None = None
        self._open_blocks = 0

    def mistakes(self) -> Iterator[Mistake]:
        """Fill `script`, and give the mistakes of syntax on the way."""
        cursor = self._cursor
        while cursor.ahead.kind != "end" and cursor.ahead.text != "/END/":
            yield from self._section()
        end = cursor.advance()
        if end.kind == "end":
            yield end.mistake("the file must end with /END/")
        elif cursor.ahead.kind != "end":
            yield cursor.ahead.mistake("nothing but comments may follow /END/")
        elif self.script.command is None:
            yield end.mistake("there is no /EXEC/ section with SIMUL or SOLVE")

    def _section(self) -> Iterator[Mistake]:
        cursor = self._cursor
        statement = self._sections.get(cursor.ahead.text)
        if statement is None:
            known = [*self._sections, "/END/"]
            yield cursor.unexpected(f"one of {', '.join(known)}", known).mistake
            self.script.has_all_names = False
        cursor.advance()
        self._station, self._open_blocks = None, 0
        while not cursor.at_section_end:
            if statement is None or cursor.ahead.text == ";":
                cursor.advance()
                continue
            try:
                statement()
            except Unreadable as error:
                yield error.mistake
                if self._station is not None:
                    self._station.is_whole = False
                elif statement == self._declaration:
                    self.script.has_all_names = False
                elif statement == self._property:  # each property would repeat that it has no name
                    self.script.has_all_names, statement = False, None
                while not (cursor.at_section_end or cursor.accept(";")):
                    cursor.advance()
        if self._open_blocks > 0:
            yield cursor.unexpected("the END of a BEGIN").mistake

    def _declaration(self) -> None:
        cursor = self._cursor
        if not cursor.accept("QUEUE") or cursor.ahead.text in _VARIABLE_TYPES:
            word = cursor.ahead
            if word.text == "CLASS":
                raise Unreadable(word, "classes (CLASS) are not supported")
            if word.text in _VARIABLE_TYPES:
                raise Unreadable(word, f"variables ({word.text}) are not supported")
            cursor.expect("QUEUE")
        self.script.queues.append(read_name(cursor))
        while cursor.expect(",", ";") == ",":
            self.script.queues.append(read_name(cursor))

    def _property(self) -> None:
        cursor, station = self._cursor, self._station
        if station is None:
            cursor.expect("NAME")
            cursor.expect("=")
            self._station = Station(read_name(cursor))
            self.script.stations.append(self._station)
        else:
            keyword = cursor.take("name")
            if keyword.text in station.keywords or keyword.text == "NAME":
                raise Unreadable(keyword, f"{shown(station.name.text)} has a second {keyword.text}")
            if keyword.text not in PROPERTIES:
                hint = did_you_mean(keyword.text, PROPERTIES) or f"; use {', '.join(PROPERTIES)}"
                raise Unreadable(keyword, f"unknown property {shown(keyword.text)}{hint}")
            if cursor.ahead.text == "(":
                raise Unreadable(keyword, f"classes, as in {keyword.text}(...), are not supported")
            station.keywords[keyword.text] = keyword
            cursor.expect("=")
            station.fields |= PROPERTIES[keyword.text](cursor)
        cursor.expect(";")

    def _control(self) -> None:
        cursor, keyword = self._cursor, self._cursor.ahead
        if keyword.text == "CLASS":
            raise Unreadable(keyword, "classes (CLASS) are not supported")
        cursor.expect("TMAX", "OPTION")
        cursor.expect("=")
        if keyword.text == "OPTION":
            cursor.take("name")
            while cursor.accept(","):
                cursor.take("name")
        elif self.script.tmax is None:
            self.script.tmax = read_number(cursor, SPAN, "TMAX")
        else:
            raise Unreadable(keyword, "there is a second TMAX")
        cursor.expect(";")

    def _command(self) -> None:
        word = self._cursor.take("name")
        if word.text == "BEGIN":
            self._open_blocks += 1
        elif word.text == "END":
            self._open_blocks -= 1
        elif word.text not in ("SIMUL", "SOLVE"):
            self.script.command = self.script.command or word  # so that none is also reported
            hint = did_you_mean(word.text, ["SIMUL", "SOLVE"])
            raise Unreadable(word, f"statements such as {shown(word.text)} are not supported{hint}")
        else:
            self.script.command = word
