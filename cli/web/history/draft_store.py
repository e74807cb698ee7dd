"""The GM's draft, and the versions kept beside it. They lie in the page's database, and so outlast a reload."""

from collections.abc import Callable
from contextlib import suppress
from threading import Lock
from typing import NamedTuple

from msgspec import Struct, json

from cli.web.change_notifier import ChangeNotifier
from cli.web.database import PageDatabase
from cli.web.forms.button_commands import pack_commands, unpack_commands
from cli.web.recording.idempotency import IdempotentCampaign
from ledger.errors import BadInput
from projections.recording.draft_changes import Draft
from projections.requests import Request

_SETTING = "drafts"
_STEPS_BACK = 30


class KeptVersion(NamedTuple):
    """A draft that is set aside under a name, to be compared with others."""

    name: str
    draft: Draft


class Drafts(Struct, frozen=True):
    """The draft in hand, and the versions that are kept."""

    draft: Draft = Draft()
    versions: tuple[KeptVersion, ...] = ()


class _PackedDraft(NamedTuple):
    name: str
    base: int
    changes: list[str]


class _Step(NamedTuple):
    """How the drafts stood after one request. The first is the one in hand."""

    request_id: str
    drafts: list[_PackedDraft]


class _Stored(Struct):
    steps: list[_Step] = []
    # The requests that stepped back, and so have no step of their own.
    stepped_back: list[str] = []
    # The request that set about recording the draft.
    recording: str = ""


class DraftStore:
    """Keeps one campaign's drafts, with their latest states for stepping back. A request that comes twice acts once."""

    def __init__(
        self, campaign: IdempotentCampaign, database: PageDatabase, place: str, notifier: ChangeNotifier
    ) -> None:
        self._campaign, self._database, self._place, self._notifier = campaign, database, place, notifier
        self._lock = Lock()

    def current(self) -> Drafts:
        return _unpacked(self._load().steps[-1:])

    def previous(self) -> Drafts:
        """What a step back would give."""
        return _unpacked(self._load().steps[-2:-1])

    def change_count(self) -> int:
        return sum(len(step.drafts[0].changes) for step in self._load().steps[-1:])

    def update(self, request_id: str, change: Callable[[Drafts], Drafts]) -> None:
        with self._lock:
            stored = self._load()
            if all(step.request_id != request_id for step in stored.steps):
                step = _Step(request_id, _packed(change(_unpacked(stored.steps[-1:]))))
                self._save(_Stored([*stored.steps[-_STEPS_BACK:], step], stored.stepped_back))

    def step_back(self, request_id: str) -> None:
        with self._lock:
            stored = self._load()
            if request_id not in stored.stepped_back:
                self._save(_Stored(stored.steps[:-1], [*stored.stepped_back[-_STEPS_BACK:], request_id]))

    def begin_recording(self, request_id: str) -> None:
        """From the moment that this request's entries are committed the drafts are gone, even if the page is killed."""
        with self._lock:
            stored = self._load()
            self._save(_Stored(stored.steps, stored.stepped_back, request_id))

    def clear(self) -> None:
        with self._lock:
            self._save(_Stored())

    def _load(self) -> _Stored:
        stored = json.decode(self._database.setting(self._place, _SETTING) or "{}", type=_Stored)
        return _Stored() if stored.recording and self._campaign.recorded_for(stored.recording) else stored

    def _save(self, stored: _Stored) -> None:
        self._database.save_setting(self._place, _SETTING, json.encode(stored).decode())
        self._notifier.notify()


def _packed(drafts: Drafts) -> list[_PackedDraft]:
    return [
        _PackedDraft(name, draft.base, list(map(pack_commands, draft.changes)))
        for name, draft in (KeptVersion("", drafts.draft), *drafts.versions)
    ]


def _unpacked(last_step: list[_Step]) -> Drafts:
    # Another release may have packed requests that this one cannot read.
    with suppress(BadInput):
        for step in last_step:
            in_hand, *kept = (
                KeptVersion(name, Draft(base, tuple(map(requests_in, changes)))) for name, base, changes in step.drafts
            )
            return Drafts(in_hand.draft, tuple(kept))
    return Drafts()


def requests_in(packed: str) -> tuple[Request, ...]:
    return tuple(each for each in unpack_commands(packed) if isinstance(each, Request))
