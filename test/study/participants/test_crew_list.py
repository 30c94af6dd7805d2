"""No import, card or ID gives one person another's record, or a lesson without a card."""

from contextlib import closing

import pytest
from crews import HALL, TRAINING, knowing, serving, statuses, train, write_site
from studies import play, study_from

from pps_core.errors import InputError, Refusal
from pps_core.study.definition.loader import load_study
from pps_core.study.messages import Answer, Join
from pps_core.study.participants.list_files import read_list
from pps_core.study.runtime.engine import Engine


@pytest.fixture
def engine(tmp_path):
    with serving(tmp_path) as engine:
        yield engine


def enlist(engine, text, **options):
    return engine.crew_list.enlist(read_list(text.encode()).people, **options)


def scan(engine, participant):
    return engine.start(Join(participant, engine.crew_list.card(participant)[1]))


def crew(engine):
    return {id_: (worker.name, worker.status) for id_, worker in statuses(engine).items()}


def test_row_numbers_in_another_order_move_no_record(engine):
    train(engine, "Ann")
    enlist(engine, "No.,Name\n1,Ann\n2,Bo\n")
    assert enlist(engine, "No.,Name\n1,Bo\n2,Ann\n").unchanged == 2
    assert crew(engine) == {"Ann": ("Ann", "ready"), "Bo": ("Bo", "not yet")}


def test_an_id_goes_to_another_name_only_when_told(engine):
    enlist(engine, "ID,Name\n1,Ann Lee\n2,Bo\n")
    assert enlist(engine, 'ID,Name\n1,"LEE, Ann"\n2,\n').updated == 1
    with pytest.raises(Refusal, match="line 3 gives the ID '2' of 'Bo' to 'Cy'"):
        enlist(engine, "ID,Name\n3,Dee\n2,Cy\n")
    assert crew(engine) == {"1": ("LEE, Ann", "not yet"), "2": ("Bo", "not yet")}
    enlist(engine, "ID,Name\n2,Cy\n", renames=[2])
    assert crew(engine)["2"][0] == "Cy"


def test_a_worker_is_found_again_however_a_spreadsheet_spells_their_id(engine):
    enlist(engine, "ID,Name\n0042,Ann\n555,Bo\n'+41,Cy\n")
    for again in "ID,Name\n42,Ann\n555.0,Bo\n41,Cy\n", "No.,Name\n1,Cy\n2,Bo\n3,Ann\n":
        assert enlist(engine, again).unchanged == 3
    assert list(crew(engine)) == ["0042", "555", "+41"]
    enlist(engine, "ID,Name\n9,Ann\n")
    with pytest.raises(Refusal, match="several workers have this name"):
        enlist(engine, "Name\nAnn\n")


def test_from_the_first_import_on_nothing_but_a_card_opens_a_lesson(tmp_path):
    def assert_closed(engine):
        for join in [Join(id_, "secret") for id_ in ids] + [Join("bot", "key", simulated=True)]:
            with pytest.raises(Refusal, match="scan your card"):
                engine.start(join)

    ids = "listed", "unlisted", "pilot 1"
    with serving(tmp_path) as engine:
        tokens = [play(engine, id_, steps=0)[0] for id_ in ids]
        enlist(engine, "ID\nlisted\n")
        for token in tokens:
            with pytest.raises(Refusal, match="opens no session"):
                engine.step(token)
        assert_closed(engine)
        token, step = scan(engine, "listed")
        enlist(engine, "ID\nlisted\n")
        assert engine.step(token) == step
        engine.withdraw("listed")
    with serving(tmp_path) as engine:
        assert engine.welcome().login == "card"
        assert_closed(engine)


def test_a_new_card_cancels_none_and_revoking_cancels_all_of_one_worker(engine):
    enlist(engine, "ID\n1\n2\n")
    cards = [Join(id_, engine.crew_list.card(id_)[1]) for id_ in "112"]
    assert [engine.start(card)[1].number for card in cards] == [1, 1, 1]
    engine.crew_list.revoke("1")
    for card in cards[:2]:
        with pytest.raises(Refusal, match="scan your card"):
            engine.start(card)
    assert engine.start(cards[2])[1].number == 1


def test_a_name_that_begins_like_a_pilots_is_a_workers(engine):
    for id_ in "pilot", "Pilot-07", "pilot 3", "Pilotti", "Pilot Jones":
        play(engine, id_, steps=0)
    assert list(crew(engine)) == ["Pilotti", "Pilot Jones"]


@pytest.mark.parametrize("by_card", ["nothing", "a step", "a lesson"])
def test_a_joined_worker_has_one_record_with_the_later_verdict(engine, tmp_path, by_card):
    last = train(engine, "Ann Lee")[-1]
    assert enlist(engine, "ID,Name\n7,Ann Lee\n").unlisted == ["Ann Lee"]
    if by_card != "nothing":
        token, step = scan(engine, "7")
        wrong = knowing(engine.study.tasks["site"], bay="none")
        while by_card == "a lesson" and step.kind != "done":
            last = step = engine.answer(token, Answer(step.number, wrong(step)))
    engine.crew_list.join("Ann Lee", "7")
    assert crew(engine) == {"7": ("Ann Lee", "not yet" if by_card == "a lesson" else "ready")}
    assert scan(engine, "7")[1] == last
    assert len(engine.snapshot().members) == 1 + (by_card != "nothing")
    engine.withdraw("7")
    assert not engine.snapshot().members
    assert not any(b"Ann Lee" in file.read_bytes() for file in (tmp_path / "data").iterdir())


def test_another_study_is_refused_on_a_trainings_folder(tmp_path):
    def opened(study):
        return closing(Engine(study, tmp_path / "data"))

    with serving(tmp_path) as engine:
        play(engine, "Ann", steps=1)
    (elsewhere := tmp_path / "elsewhere").mkdir()
    wider = HALL.replace("#\n", "##\n")
    others = [
        write_site(elsewhere, hall=wider),
        write_site(tmp_path, "title: Other site\n", hall=wider),
        study_from(tmp_path, "tasks: {site: task.yaml}\nsteps: [notice: {text: Hello}]\n"),
        study_from(elsewhere, TRAINING.replace("task.yaml", "training")),
        load_study("quick"),
    ]
    for study in others:
        with pytest.raises(InputError, match=f"{tmp_path / 'data'} holds the records of"):
            opened(study)
    with opened(write_site(elsewhere, store="keep_out")) as engine:  # moved, and then edited
        assert len(engine.writer.versions) == 2
