"""Nothing of ours is left in English, and a user can add a language."""

import pickle
import re

import pytest
from click.testing import CliRunner
from sentences import ROOT, english_in, marked
from studies import study_from

from pps_core import load_task
from pps_core.cli import main
from pps_core.errors import InputError
from pps_core.language import joined, listed, say, say_count, written
from pps_core.language.catalogue import NAME, SHIPPED, Catalogue, read_messages
from pps_core.study.definition.loader import load_study
from pps_core.study.definition.texts import gaps
from pps_core.study.definition.translation import texts_of
from pps_core.study.steps.notice import briefings

LANGUAGES = sorted(path.stem for path in SHIPPED.glob("*.po"))
STEPS = say_count("{count} step", "{count} steps", 1)
QUIZ = "tasks: {site: training}\nsteps: [notice: {text: Hello}]\n"


def entries(code):
    return {(m.context, m.id): m for m in read_messages(SHIPPED / f"{code}.po") if m.id}


@pytest.mark.parametrize("code", LANGUAGES)
def test_shipped_language_has_every_marked_sentence_and_no_other(code):
    wanted = {*marked(), *(key for key in entries("es") if key[0] == NAME)}
    catalogue = Catalogue(code)
    assert {key for key, message in entries(code).items() if message in catalogue} == wanted


@pytest.mark.parametrize("name", ["operator", "routes", "quick"])
def test_built_in_training_is_wholly_translated(name):
    study = load_study(name)
    assert set(study.welcome.languages) == {"en", *LANGUAGES}
    assert gaps(study) == ""


@pytest.mark.parametrize("name", ["warehouse_2", "navigation", "rescue", "training", "routes"])
def test_all_that_a_built_in_task_can_tell_is_translated(pseudo, name):
    task = load_task(name)
    shown = [*briefings(task), *task.choices, task.layout.floor]
    if name != "routes":
        for state in task.states[:: len(task.states) // 12].tolist():
            wrong = task.candidates.departing(state)[0].tolist()
            shown += [task.guide.question(state), task.guide.correction(wrong[:3], [state])]
    texts = [words for record in shown for _, words in texts_of(record)]
    texts += task.rules([k for k in range(len(task.names)) if k != task.robot])
    assert english_in(map(pseudo.spell, texts)) == []


@pytest.mark.parametrize("world", ["Taxi", "FrozenLake", "CliffWalking"])
def test_words_for_gymnasiums_worlds_are_translated(pseudo, tmp_path, world):
    pytest.importorskip("gymnasium")
    [source] = (p for p in ROOT.glob("examples/*/task.yaml") if f": {world}\n" in p.read_text())
    task = load_task(source, allow_code=True)
    state = int(task.states[0])
    shown = [*briefings(task), *task.choices, task.guide.correction([], [state])]
    texts = [words for record in shown for _, words in texts_of(record)]
    texts += task.rules(range(1, len(task.names)))
    own = task.guide.world.introduction if "introduction:" in source.read_text() else ""
    assert english_in(pseudo.spell(words).replace(own, "") for words in texts) == []


def test_text_is_english_until_it_is_translated_even_in_another_process():
    zones = listed([written({"es": "Muelle"}, "dock"), "area 3", "Q7"])
    text = joined(" ", [say("The robot never enters {zone}.", zone=zones), STEPS])
    text = pickle.loads(pickle.dumps(text))
    assert text == "The robot never enters dock, area 3 and Q7. 1 step"
    assert Catalogue("es-MX").spell(text) == "El robot nunca entra en Muelle, área 3 y Q7. 1 paso"


def test_braces_in_a_label_stay_text():
    text = say("{zone} is now called {name}.", zone="{name}", name="{0.__class__}")
    assert Catalogue("de").spell(text) == "{name} heißt jetzt {0.__class__}."


def test_numbers_and_plurals_follow_the_language():
    minutes = (say_count("{count} minute", "{count} minutes", n) for n in (1, 1.5, 1200))
    assert [*map(Catalogue("de").spell, minutes)] == ["1 Minute", "1,5 Minuten", "1.200 Minuten"]


def translate(folder, code):
    result = CliRunner().invoke(main, ["translate", str(folder / "study.yaml"), code])
    assert result.exit_code == 0, result.output
    return folder / f"{code}.po"


def test_user_adds_a_language_with_three_plurals(tmp_path):
    with pytest.raises(InputError, match=r"line 3: languages: PPS has no Polish yet.*translate"):
        study_from(tmp_path, QUIZ + "languages: [en, pl]")
    study_from(tmp_path, QUIZ)
    path = translate(tmp_path, "pl")
    forms = "".join(f'msgstr[{n}] "{{count}} krok{end}"\n' for n, end in enumerate(["", "i", "ów"]))
    text = re.sub(r'(steps"\n)(msgstr.*\n){3}', rf"\1{forms}", path.read_text(), count=1)
    text = text.replace('"Hello"\nmsgstr ""', '"Hello"\nmsgstr "Cześć"')
    path.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))  # as Notepad saves it

    for _ in range(2):  # and writing it again loses nothing
        study = study_from(tmp_path, QUIZ + "languages: EN, PL")
        phrases, polish = study.welcome.phrases["pl"], study.languages[1]
        ends = [phrases[f"{{count}} step|{form}"][12:] for form in ("one", "few", "many")]
        assert ends == ["", "i", "ów"]
        assert polish.spell(say_count("{count} step", "{count} steps", 22)) == "22 kroki"
        assert polish.spell("Hello") == "Cześć"
        assert polish.spell(say("Continue")) == "Continue"
        translate(tmp_path, "pl")


@pytest.mark.parametrize(
    ("code", "stem"), [("pt-BR", "pt_BR"), ("pt_BR", "pt-br"), ("zh-CN", "zh-CN"), ("zh", "zh")]
)
def test_a_language_is_found_under_any_spelling_of_its_code(tmp_path, code, stem):
    for name, words in (stem, r"Say \"a\""), ("pt_PT", "b"), ("zh_TW", "c"), ("notes", "d"):
        (tmp_path / f"{name}.po").write_text(f'msgid "Send"\nmsgstr "{words}"\n')
    [_, language] = study_from(tmp_path, QUIZ + f"languages: [en, {code}]").languages
    assert language.spell(say("Send")) == 'Say "a"'
    assert language.spell(written({stem: "own"}, "dock")) == "own"
    translate(tmp_path, code)
    assert (
        len([*tmp_path.glob("*.po")]) == 4 and "Continue" in (tmp_path / f"{stem}.po").read_text()
    )


def test_shipped_language_needs_only_the_studys_own_texts_and_can_be_overruled(tmp_path):
    study = study_from(tmp_path, QUIZ + "languages: [en, es]")
    assert "'Hello' (en and es)" in gaps(study)
    path = translate(tmp_path, "es")
    assert [m.id for m in read_messages(path) if m.id] == ["Hello"]
    mended = path.read_text().replace('"Hello"\nmsgstr ""', '"Hello"\nmsgstr "Hola"')
    path.write_text(f'{mended}\nmsgid "Continue"\nmsgstr "Seguir"\n')
    study = study_from(tmp_path, QUIZ + "languages: [en, es]")
    assert gaps(study) == ""
    assert study.welcome.phrases["es"]["Continue"] == "Seguir"


@pytest.mark.parametrize(
    ("content", "mention"),
    [
        ('msgid "{zone} is new."\nmsgstr "{zona} es nueva."', r"es.po, line 1: .*\{zona\}"),
        ('msgid "Send"\nmsgstr "Envío"'.encode("latin-1"), "not UTF-8"),
        ('msgid "Send"\nmsgstr "En"viar"', "line 2: a quote is missing or stray"),
        ('msgid "Send"\nmsgstr "Enviar\n\nmsgid "Go"\nmsgstr "Ir"', "line 2: a quote"),
        ('msgid "Send"\nmsgstr ""\n"Enviar""', "line 3: a quote"),
        ('msgid "Send"\nmsgstr “Enviar”', "line 2: a quote"),
        ("Send = Enviar", "no gettext catalogue"),
    ],
)
def test_broken_catalogue_is_refused_with_its_cause(tmp_path, content, mention):
    (tmp_path / "es.po").write_bytes(content.encode() if isinstance(content, str) else content)
    with pytest.raises(InputError, match=mention):
        study_from(tmp_path, QUIZ + "languages: [es]")
