"""The model: nodes, and the settings around them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

from qsim.model.changes import changed_data
from qsim.model.checks.fits import fit_accounts
from qsim.model.checks.likely import likely_mistakes
from qsim.model.checks.traces import trace_accounts
from qsim.model.errors import Mistake, ModelError, found_in
from qsim.model.fields.data import to_data
from qsim.model.fields.expressions import Call, logic_in
from qsim.model.fields.frozen import EMPTY
from qsim.model.fields.loaded import Write, in_full
from qsim.model.fields.part import layout, written_fields
from qsim.model.fields.validators import TEXT, keyword
from qsim.model.garbage import uncollected
from qsim.model.logic.variables import VARIABLES, Declared, declare
from qsim.model.measures import MEASURES, Synonyms
from qsim.model.nodes import Node
from qsim.model.reading import FORMAT, NODES, given_fields, read_changes, read_given
from qsim.model.settings import DEFAULT_RUN, KINDS, PARAMS, RUN, SCENARIOS, TIME_UNIT, Run
from qsim.model.start_time import START_TIME
from qsim.model.targets import TARGETS
from qsim.model.templates.files import Locate, Syntax
from qsim.model.templates.template import Template, is_template, may_be_template

Tables = Mapping[str, Mapping[str, Any]]
_GENERATOR = keyword("xoshiro128", "xorshift32")


def _read_file(name: str, path: Path) -> tuple[Any, Locate]:
    from qsim.formats import read_included

    return read_included(name, path)


def _read_value(text: str) -> Any:
    from qsim.formats import read_value

    return read_value(text)


_SYNTAX = Syntax(_read_file, _read_value)


class Origin(NamedTuple):
    file: str | None
    """As messages name it."""
    folder: Path
    """Where traces, tables and included files are looked for."""


@dataclass(frozen=True, init=False, repr=False)
class Model:
    """A network of nodes, checked and unchangeable. A bad one raises ModelError.

    Args:
        name: A title for reports.
        description: What the model is for.
        time_unit: What a time of 1 means. With ns, us, ms, s, min, h, d or wk, times may be
            written as `90 s` or `8:30`.
        start_time: The time of day at time 0, such as "8:00", for the axes and periods of reports.
        params: Named numbers, which any number in the model can use as `$name`, and lists.
        variables: Numbers, labels, lists and tables that expressions read and actions change.
        scenarios: Named sets of changes, each as `with_values` takes them.
        kinds: The priority, attributes and route of each kind of job.
        nodes: The nodes, which start up in this order.
        measures: Further figures, pooled over nodes.
        targets: Bounds such as `sl.within.20 >= 80%`, which every report judges.
        run: How the model is run: {until, warmup, replications, seed, max_events, max_jobs}.
        generator: xoshiro128 gives each node its own streams; xorshift32 is the one shared
            stream of .qnp models.
        clock: exact makes sums of constant times come out as on paper; plain adds doubles, as
            .qnp models do.
    """

    name: Annotated[str | None, TEXT] = None
    description: Annotated[str | None, TEXT] = None
    time_unit: Annotated[str | None, TIME_UNIT] = None
    start_time: Annotated[str | None, START_TIME] = None
    params: Annotated[Mapping[str, Any], PARAMS] = EMPTY
    variables: Annotated[Mapping[str, Any], VARIABLES] = EMPTY
    scenarios: Annotated[Tables, SCENARIOS] = EMPTY
    kinds: Annotated[Tables, KINDS] = EMPTY
    nodes: Annotated[tuple[Node, ...], NODES] = ()
    measures: Annotated[Tables, MEASURES] = EMPTY
    targets: Annotated[tuple[str, ...], TARGETS] = ()
    run: Annotated[Run, RUN] = DEFAULT_RUN
    generator: Annotated[Literal["xoshiro128", "xorshift32"], _GENERATOR] = "xoshiro128"
    clock: Annotated[Literal["exact", "plain"], keyword("exact", "plain")] = "exact"
    _origin: Origin = field(init=False, compare=False)
    _template: Template | None = field(init=False, compare=False, default=None)
    _commented: str | None = field(init=False, compare=False, default=None)
    """The YAML that `discover` wrote for it."""

    def __init__(
        self,
        *listed: Node | Mapping[str, Any],
        nodes: Sequence[Node | Mapping[str, Any]] = (),
        name: str | None = None,
        description: str | None = None,
        time_unit: str | None = None,
        params: Mapping[str, float | str | Sequence[Any]] | None = None,
        variables: Mapping[str, Any] | None = None,
        scenarios: Tables | None = None,
        kinds: Mapping[str, Any] | None = None,
        measures: Tables | None = None,
        run: Mapping[str, Any] | Run | None = None,
        generator: Literal["xoshiro128", "xorshift32"] = "xoshiro128",
        clock: Literal["exact", "plain"] = "exact",
        targets: str | Sequence[str] | None = None,
        start_time: str | None = None,
    ) -> None:
        arguments = locals()
        data = {key: arguments[key] for key in layout(Model).validators}
        vars(self).update(vars(self.from_dict(data | {"nodes": (*listed, *nodes)})))

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """The model that a file with this data describes."""
        return cls._from_data(data, Origin(None, Path.cwd()))

    def to_dict(self) -> dict[str, Any]:
        """The data that `from_dict` turns into an equal model anywhere, without its files."""
        return self._to_data(in_full)

    def with_values(self, changes: Mapping[str, Any]) -> Self:
        """A copy with some values changed, and all arithmetic worked out again.

        A key is a parameter, or a path such as `desk.units`, `desk.service.mean` or `run.until`.
        The value None puts a field back to its default.
        """
        fields: Mapping[str, Any] = self._fields()
        origin = self._origin
        with found_in(origin.file):
            if (template := self._template) is None or not isinstance(changes, Mapping):
                try:
                    data = changed_data(layout(Model), fields, changes)
                    fields = read_changes(layout(Model), fields, data, origin.folder)
                    return self._holding(fields, origin, None)
                except ModelError as error:
                    if not (isinstance(changes, Mapping) and may_be_template(changes, error)):
                        raise
                template = Template.of(written_fields(self))
            with uncollected():
                changed = template.changed(layout(Model), fields, changes, origin.folder, _SYNTAX)
            return self._holding(changed[0], origin, changed[1])

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model as YAML, JSON or TOML, as the file's suffix says."""
        from qsim.formats import save

        if self._functions:
            names = ", ".join(call.name for call in self._functions)
            raise ModelError(
                f"a file never runs code, and this model has Python functions: {names}"
            )
        save(self, path)

    def __repr__(self) -> str:
        title = "" if self.name is None else f" {self.name!r}"
        return f"<Model{title} of {len(self.nodes):,} node{'s' * (len(self.nodes) != 1)}>"

    def __str__(self) -> str:
        return self._commented or repr(self)

    def _repr_html_(self) -> str:
        from qsim.report.page import fragment

        return fragment(self)

    def _fields(self) -> dict[str, Any]:
        return {name: vars(self)[name] for name in layout(Model).validators}

    @cached_property
    def _declared(self) -> Mapping[str, Declared]:
        return {name: declare(variable) for name, variable in self.variables.items()}

    @cached_property
    def _functions(self) -> tuple[Call, ...]:
        """The Python functions in the model. With none, it is pure data."""
        found = (each for _, each in logic_in(self._fields()) if isinstance(each, Call))
        return tuple(dict.fromkeys(found))

    @cached_property
    def _warnings(self) -> tuple[str, ...]:
        """A sentence for each likely mistake that does not keep the model from running."""
        return tuple(likely_mistakes(self._fields()))

    @cached_property
    def _readings(self) -> tuple[str, ...]:
        """A sentence on how each trace was read, and on what each fit found."""
        fields = self._fields()
        return (*trace_accounts(fields), *fit_accounts(fields))

    @cached_property
    def _synonyms(self) -> Synonyms:
        return Synonyms(self.measures)

    def _error(self, message: str, node: str | None = None, field: str | None = None) -> ModelError:
        """The error for a mistake that is found after loading."""
        return ModelError(message, file=self._origin.file, node=node, field=field)

    def _to_data(
        self,
        write: Write,
        is_at_hand: Callable[[str], bool] = lambda name: False,
        *,
        flat: bool = False,
    ) -> dict[str, Any]:
        """`is_at_hand` says whether a reader of the data would find a file by its name."""
        if self._template is None or flat:
            return {"format": FORMAT, **to_data(written_fields(self), write)}
        return {"format": FORMAT, **self._template.to_data(write, is_at_hand)}

    @classmethod
    def _from_data(cls, data: object, origin: Origin) -> Self:
        """A pattern or a `${...}` is looked for only if the data cannot be read without, so a flat
        model pays nothing for them, and keeps any name that merely looks like one."""
        model, mistakes = layout(Model), list[Mistake]()
        with found_in(origin.file), uncollected():
            given = given_fields(model, data, mistakes)
            if not is_template(given):
                try:
                    fields = read_given(model, given, origin.folder, list(mistakes))
                    return cls._holding(fields, origin, None)
                except ModelError as error:
                    if not may_be_template(to_data(given), error):
                        raise
            fields, template = Template.of(given).read(model, origin.folder, _SYNTAX, mistakes)
            return cls._holding(fields, origin, template)

    @classmethod
    def _holding(cls, fields: Mapping[str, Any], origin: Origin, template: Template | None) -> Self:
        model = object.__new__(cls)
        vars(model).update(fields, _origin=origin, _template=template)
        return model
