"""Corrections, and removing documents. Both act on the whole atlas, whatever a view's filters."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from causal_cartographer.atlas.base import AtlasBase
from causal_cartographer.core.edit_log import LoggedEdit, edit_log
from causal_cartographer.core.edits import Editor, parse_sign
from causal_cartographer.core.evidence import Edit, Evidence
from causal_cartographer.core.removal import Removal, check_removable, removal
from causal_cartographer.core.values import Scalar, Setting
from causal_cartographer.errors import InputError


class Editing(AtlasBase):
    def remove(self, *worlds: str) -> Removal:
        """Take documents out, with all that rested on them alone. An unknown id removes none."""
        from causal_cartographer.extraction.merging import merge_names

        self._store.revision()  # refuses a missing atlas, which a write would create
        with self._store.changing():
            before = self._store.load()
            check_removable(before, worlds)
            self._store.remove(worlds)
            merge_names(self._store, None, self._vectors)
            return removal(before, self._store.load())

    def edit_merge(self, name: str, *others: str, inverse: bool = False) -> LoggedEdit:
        """Make variables one, called `name`. With `inverse`, the others rise when it falls."""
        return self._edit(lambda editor: editor.merge(name, others, inverse))

    def edit_split(
        self, name: str, *names: str, worlds: Sequence[str] = (), new_name: str | None = None
    ) -> LoggedEdit:
        """Take some of a variable's `names`, or what some `worlds` say of it, as another variable.

        A split by world needs `new_name`, which may be that of an existing variable.
        """
        chosen = [worlds] if isinstance(worlds, str) else worlds
        if bool(names) == bool(chosen):
            raise InputError("Say what to split off: some of its names, or --world with --as.")
        if names:
            return self._edit(lambda editor: editor.split_names(name, names, new_name))
        if new_name is None:
            raise InputError("A split by world needs a name for what is split off. Give --as NAME.")
        return self._edit(lambda editor: editor.split_worlds(name, chosen, new_name))

    def edit_rename(self, name: str, new_name: str) -> LoggedEdit:
        """Call a variable something else. Its old name stays as an alias."""
        return self._edit(lambda editor: editor.rename(name, new_name))

    def edit_link(
        self,
        cause: str,
        effect: str,
        *,
        sign: int | str | None = None,
        description: str | None = None,
        create: bool = False,
    ) -> LoggedEdit:
        """State a link yourself. With `create`, an end that is not a variable becomes one."""
        ends, signed = (cause, effect), parse_sign(sign)
        return self._edit(lambda editor: editor.link(ends, signed, description, create), create)

    def edit_reject(self, cause: str, effect: str) -> LoggedEdit:
        """Take a link out, and keep it out whatever later documents say."""
        return self._edit(lambda editor: editor.reject(cause, effect))

    def edit_sign(self, cause: str, effect: str, sign: int | str | None) -> LoggedEdit:
        """Overrule the sources on a link's sign: 1, -1, or None for unknown."""
        return self._edit(lambda editor: editor.sign(cause, effect, parse_sign(sign)))

    def edit_value(self, name: str, *values: Setting | Scalar, world: str) -> LoggedEdit:
        """Set a variable's trend, value or both in one world. With neither, clear what it has."""
        return self._edit(lambda editor: editor.value(name, world, values))

    def edit_formula(self, name: str, formula: str | None) -> LoggedEdit:
        """Give a variable a formula, and any link that the formula needs. None clears it."""
        return self._edit(lambda editor: editor.formula(name, formula))

    def edit_log(self) -> list[LoggedEdit]:
        """The edits in force, the oldest first."""
        return edit_log(self._store.load())

    def edit_undo(self, number: int | None = None) -> LoggedEdit:
        """Take back the latest edit, or the one with this number in the log."""
        self._store.revision()  # refuses a missing atlas, which a write would create
        with self._store.changing():
            log = self.edit_log()
            if not log:
                raise InputError("There is no edit to undo.")
            if number is not None and not 1 <= number <= len(log):
                raise InputError(f"There is no edit {number}. `ctg edit log` lists them.")
            undone = log[-1 if number is None else number - 1]
            self._store.remove_edit(undone.number - 1)
            return undone

    def _edit(self, build: Callable[[Editor], Edit], may_create_atlas: bool = False) -> LoggedEdit:
        if not self.exists:  # an edit that is refused must not leave a new file behind
            build(Editor(Evidence() if may_create_atlas else self._store.load()))
        with self._store.changing():
            evidence = self._store.load()
            edit = build(Editor(evidence))
            self._store.save(Evidence(edits=[edit]))
        return edit_log(replace(evidence, edits=[*evidence.edits, edit]))[-1]
