from studio2.sim.web import cards


def test_a_stray_file_among_our_cards_is_passed_over(tmp_path, monkeypatch):
    (tmp_path / "one.card").write_text('checksums = ["0000002A"]\n[[game]]')
    (tmp_path / ".DS_Store").write_bytes(b"\0\0\0\1Bud1")
    monkeypatch.setattr(cards, "BUILTIN_CARDS", tmp_path)
    assert list(cards.cards_by_checksum()) == [42]
