"""An open task file: its versions, undoing, and saving."""

from collections import deque
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from pps_core.domains.registry import domain_of
from pps_core.editor.draft import LISTS, Draft, Thing
from pps_core.editor.effects import Effect, effects
from pps_core.editor.exports import exported, is_outdated
from pps_core.editor.grids import GridDraft
from pps_core.editor.masks import KINDS, same
from pps_core.editor.routes import RouteDraft
from pps_core.editor.saving import TaskFile, changed_meanwhile, new_folder
from pps_core.errors import InputError, unknown
from pps_core.files.documents import Document, parse_yaml
from pps_core.language import listed
from pps_core.spelling import one_of

UNDONE = 100  # edits that can be undone
MASKS = "masks"  # the folder, beside the task file

History = deque[Callable[[], Draft]]


class Editor:
    """A refused edit or save changes nothing. Only one thread may call its methods at a time."""

    def __init__(self, path: Path) -> None:
        self.revision = 0  # counts the changes, so that a stale page can be told
        self._open(path)

    def _open(self, path: Path) -> None:
        file = TaskFile(path)
        document = parse_yaml(file.text, path, {})
        if (kind := domain_of(document).name) not in ("route", "grid"):
            raise InputError(f"{path}: a given policy has no map to edit")
        opened = RouteDraft if kind == "route" else GridDraft
        self.draft: Draft = opened(document.typed(opened.schema))
        self.file = file
        self._saved: Draft = self.draft
        self.past: History = deque(maxlen=UNDONE)
        self.future: History = deque()

    @property
    def repainted(self) -> bool:
        """Whether an edit has changed what the masks hold, so that they must be saved too."""
        return isinstance(self.draft, RouteDraft) and self.draft.repainted

    @property
    def out_of_step(self) -> bool:
        """Whether undoing has gone back to other masks than those that the saved file names."""
        return self.draft.document.data["floor"] != self._saved.document.data["floor"]

    @property
    def unsaved(self) -> bool:
        return self.repainted or self.draft.document.text != self.file.text

    def add(self, kind: str, values: Mapping[str, Any]) -> None:
        self._accept(self.draft.added(one_of("kind", kind, LISTS), values))

    def change(self, kind: str, name: str, values: Mapping[str, Any] | None) -> None:
        """Set these keys of a zone or goal, and remove those that are None. None deletes it."""
        self._accept(self.draft.changed(self._find(kind, name), values))

    def undo(self) -> None:
        self._step(self.past, self.future)

    def redo(self) -> None:
        self._step(self.future, self.past)

    def reload(self) -> None:
        """Drop every edit, and take the files as they are now."""
        self._open(self.file.path)
        self.revision += 1

    def preview(self, masks: bool = False) -> list[Effect]:
        """What saving would change for the robot."""
        draft, saved = self.draft, self._saved
        if not (isinstance(draft, RouteDraft) and isinstance(saved, RouteDraft)):
            return []
        ground = exported(draft).ground if self._paints(masks) else draft.ground
        return effects(saved.stored.ground, ground)

    def save(self, masks: bool = False, copy: bool = False) -> str:
        """Write the file, or a copy beside it. Returns what happened, in words.

        Masks go into a new folder, so the one replacement of the file switches all or nothing.
        """
        draft, told = self.draft, []
        document = draft.document
        if draft.faults:
            told.append("It cannot be used until the entries in red are fixed.")
        with ExitStack() as stack:
            if with_masks := self._paints(masks):
                if not (isinstance(draft, RouteDraft) and isinstance(self._saved, RouteDraft)):
                    raise InputError("only a route task has masks to save")
                if not copy and is_outdated(self._saved):
                    raise changed_meanwhile("The map or a mask")
                document = self._with_masks(draft, stack, told)
            if copy:
                return " ".join([f"Saved a copy as {self.file.copy(document.text).name}.", *told])
            saved: Draft = RouteDraft(document) if with_masks else draft
            self.file.write(document.text)
        if stale := _stale_masks(self._saved, saved):
            told.insert(0, f"The robot's masks are now out of step. Give it {listed(stale)}.")
        elif with_masks:
            told.insert(0, "The masks hold every zone already.")
        self._saved = saved
        self._show(saved)
        return " ".join([f"Saved {self.file.path.name}.", *told])

    def _paints(self, asked: bool) -> bool:
        """The masks to which undoing goes back may have been deleted, and are then made again."""
        draft = self.draft
        lost = self.out_of_step and isinstance(draft, RouteDraft) and is_outdated(draft)
        return asked or self.repainted or lost

    def _with_masks(self, draft: RouteDraft, stack: ExitStack, told: list[str]) -> Document:
        """A new folder also holds the unchanged mask of an older one, which can then be deleted."""
        export = exported(draft)
        data = export.draft.data()
        if export.kinds or is_outdated(draft):
            ours = [kind for kind in KINDS if _files(draft, kind).startswith(f"{MASKS}/")]
            kinds = [kind for kind in KINDS if kind in (*export.kinds, *ours)]
            within = self.file.path.parent / MASKS
            folder = stack.enter_context(new_folder(within, export.files(kinds)))
            data["floor"] |= {kind: f"{MASKS}/{folder.name}/{kind}.yaml" for kind in kinds}
        if export.lifted:
            names = listed(f"“{name}”" for name in export.lifted)
            told.append(f"These regions touched a zone, so they are now zones too: {names}.")
        return export.draft.holding(data)

    def _find(self, kind: str, name: str) -> Thing:
        things = [thing for thing in self.draft.things() if thing.kind == kind]
        found = [thing for thing in things if thing.name == name]
        if not found:
            raise InputError(unknown(kind, name, (thing.name for thing in things)))
        return max(found, key=lambda thing: bool(thing.fault))

    def _accept(self, draft: Draft) -> None:
        if len(draft.faults) > len(self.draft.faults):
            known = {(thing.name, thing.fault) for thing in self.draft.things()}
            faulty = (t for t in draft.things() if t.fault and (t.name, t.fault) not in known)
            thing = next(faulty)
            raise InputError(f"“{thing.name}”: {thing.fault}")
        self.past.append(self.draft.recipe())
        self.future.clear()
        self._show(draft)

    def _step(self, toward: History, behind: History) -> None:
        if toward:
            draft = toward[-1]()
            toward.pop()
            behind.append(self.draft.recipe())
            self._show(draft)

    def _show(self, draft: Draft) -> None:
        self.draft = draft
        self.revision += 1


def _files(draft: Draft, kind: str) -> str:
    given = draft.document.data["floor"].get(kind, [])
    return given if isinstance(given, str) else " with ".join(given)


def _stale_masks(old: Draft, new: Draft) -> list[str]:
    """What a robot that has the masks of one draft needs for the other."""
    if not (isinstance(old, RouteDraft) and isinstance(new, RouteDraft)):
        return []
    needed = []
    for kind in KINDS:
        if not same(old.stored.ground, new.stored.ground, kind):
            several = isinstance(old.document.data["floor"].get(kind), list)
            instead = f" in place of {_files(old, kind)}" if several else ""
            needed.append((_files(new, kind) or f"no {kind} mask") + instead)
    return needed
