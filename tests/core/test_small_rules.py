from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from faultlens.core.errors import InputError
from faultlens.core.labels import Labelled, around_other_marks
from faultlens.core.omega import format_omega, novelty_of, omega_of
from faultlens.core.output import replacing
from faultlens.core.recording import Source
from faultlens.core.spreadsheet import guarded, unguarded
from faultlens.core.units import conversion_factor
from support import machine, write_archive


@pytest.mark.parametrize(
    ("have", "want", "factor"),
    [
        ("g", "m/s²", 9.80665),
        ("M/S^2", "m s-2", 1),
        ("mg", "G", 0.001),
        ("in/sec", "mm/s", 25.4),
        ("µm", "mm", 0.001),
        ("counts", "Counts", 1),
        (None, "g", 1),
    ],
)
def test_units_convert(have, want, factor):
    assert conversion_factor(have, want) == pytest.approx(factor)


@pytest.mark.parametrize("have", ["mm/s", "V", "counts"])
def test_other_quantities_do_not_convert(have):
    assert conversion_factor(have, "g") is None


@given(st.floats(0, 0.999999))
def test_omega_and_novelty_are_one_scale(omega):
    assert omega_of(novelty_of(omega)) == pytest.approx(omega)


def test_omega_near_one_is_not_shown_as_one():
    assert format_omega(novelty_of(0.25)) == "0.250"
    assert format_omega(novelty_of(1 - 1e-8)) == "1 − 1e-8"
    assert format_omega(900) == "1 (novelty 900.0)"


@given(st.text("'=+-@\t a1("))
def test_text_survives_its_guard_and_is_never_a_formula(text):
    assert unguarded(guarded(text)) == text
    assert guarded(text)[:1] not in tuple("=+-@\t") or text[1:].isdigit()


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "out.csv"
    path.write_text("old")

    def write_half():
        with replacing(path) as draft:
            draft.write_text("half")
            raise OSError(28, "No space left on device")

    with pytest.raises(InputError, match=r"out\.csv.*No space"):
        write_half()
    assert path.read_text() == "old"


def test_no_archive_is_overwritten_whatever_it_is_called(tmp_path):
    path = write_archive(tmp_path / "out.csv", machine("healthy", 1))
    with pytest.raises(InputError, match="never overwrites"), replacing(path):
        pass


def test_spans_marked_as_faults_are_not_learnt_as_normal():
    here, elsewhere = Source(Path("a"), "x"), Source(Path("b"), "x")
    marks = [
        Labelled(here, "Impact", "", 2, 3),
        Labelled(here, "Rub", "", 2.5, 4),
        Labelled(here, "normal", "", 5, 6),
        Labelled(elsewhere, "Impact", "", 6, 7),
        Labelled(here, "Rub", "", 8, 10),
    ]
    pieces = around_other_marks(Labelled(here, "Normal", "", 1, 9), 10, marks)
    assert [(piece.start_s, piece.stop_s) for piece in pieces] == [(1, 2), (4, 8)]
