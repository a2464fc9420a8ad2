"""The drawn boards and the words of OpenSpiel's games, checked against what OpenSpiel itself says."""

import re
from collections import Counter, defaultdict
from random import Random

import pytest

from referee.game.contract import OMNISCIENT, SPECTATOR
from referee.game.registry import find_game
from referee.game.scene import Caption
from referee.game.text import Narrator
from referee.games.openspiel.boards import BOARDS
from referee.match.replay import states
from referee.report.site.view_changes import ViewChanges
from tests.support.matches import random_record

HOLD_EM = {
    "numHoleCards": 2,
    "numRanks": 13,
    "numRounds": 4,
    "numBoardCards": "0 3 1 1",
    "firstPlayer": "3 1 1 1",
    "blind": "50 100 0",
    "stack": "600 900 1200",
}
KNOCK_OUT = {"universal_poker_game_string": {"name": "universal_poker"} | HOLD_EM, "reset_stacks": False}
POKERS = [
    ("kuhn_poker", {}, 2),
    ("kuhn_poker", {}, 10),
    ("leduc_poker", {}, 2),
    ("leduc_poker", {"suit_isomorphism": True, "action_mapping": True, "starting_player": 1}, 3),
    ("universal_poker", {}, 2),
    ("universal_poker", {"betting": "limit", "maxRaises": "2 2"}, 2),
    ("universal_poker", {"bettingAbstraction": "fullgame", "stack": "220 220"}, 2),
    ("universal_poker", HOLD_EM | {"bettingAbstraction": "fchpa"}, 3),
    ("universal_poker", {"numRounds": 1, "numBoardCards": "0", "firstPlayer": "1"}, 2),
    ("repeated_poker", {"max_num_hands": 3}, 2),
    ("repeated_poker", KNOCK_OUT, 3),
    ("misere", {"game": "leduc_poker"}, 2),
]
BOARD_GAMES = [
    ("chess", {}),
    ("chess", {"chess960": True}),
    ("go", {"board_size": 5}),
    ("othello", {}),
    ("hex", {"num_cols": 5, "num_rows": 3}),
    ("hex", {"board_size": 4, "string_rep": "explicit", "swap": True}),
    ("connect_four", {"columns": 12, "rows": 4, "x_in_row": 3}),
    ("tic_tac_toe", {}),
    ("checkers", {}),
    ("checkers", {"rows": 10, "columns": 10}),
    ("backgammon", {}),
    ("misere", {"game": "connect_four(rows=5)"}),
]


class Watched:
    """A match, with what its viewers are shown."""

    def __init__(self, name, options=None, seats=2, moves="", language="en"):
        self.game = find_game(f"openspiel:{name}")
        self.rules = self.game.rules.configure(options or {}, seats)
        self.state, self.language = self.rules.start(), language
        for move in filter(None, moves.split("; ")):
            self.state.resolve(move) if self.state.chance else self.state.play(move)

    def steps(self, seed=0, most=10_000):
        random, state = Random(seed), self.state
        for _ in range(most):
            yield
            if state.chance:
                state.resolve(random.choice(state.chance.outcomes))
            elif state.seat:
                state.play(random.choice(state.moves()))
            else:
                return

    def finished(self, seed):
        list(self.steps(seed))
        return self

    def view(self, viewer=OMNISCIENT):
        return self.state.observe(viewer).view

    def scene(self, viewer=OMNISCIENT):
        return self.game.scene(self.view(viewer))

    def narrator(self, view=None):
        names = ["Ann", "Bo", *"CDEFGHIJ"]
        return Narrator(self.language, self.game.translations(self.language), names, view)

    def told(self, viewer=OMNISCIENT, events_seen=-1):
        view, events = self.state.observe(viewer)
        return " ".join(self.game.text.narrate(event, self.narrator(view)) for event in events[events_seen:])

    def shown(self):
        view = self.view(self.state.seat)
        return {move: self.game.text.show_move(move, view, self.narrator()) for move in self.state.moves()}

    def cards(self, viewer=OMNISCIENT):
        return sorted(piece.text for piece in self.scene(viewer).pieces if piece.shape == "card")


@pytest.mark.parametrize(("name", "options", "seats"), [*POKERS, *((*game, 2) for game in BOARD_GAMES)])
def test_every_step_is_drawn_and_told_in_french_to_every_viewer(name, options, seats):
    match, events_seen = Watched(name, options, seats, language="fr"), Counter()
    captions = match.game.translations("fr")["scene"]
    for _ in match.steps(most=40):
        for viewer in OMNISCIENT, 1, seats:
            scene = match.scene(viewer)
            assert len(scene.players) == seats
            assert len({(piece.column, piece.row) for piece in scene.pieces}) == len(scene.pieces)
            assert all(1 <= p.column <= scene.columns and 1 <= p.row <= scene.rows for p in scene.pieces)
            for player in scene, *scene.players:
                assert {caption.text for caption in player.captions} <= captions.keys()
            assert "10000" not in match.game.board_text(match.view(viewer))
            told = match.told(viewer, events_seen[viewer])
            events_seen[viewer] = len(match.state.observe(viewer).events)
            assert not re.search(r"(?i)\b(pass|bet|call|raise|fold|deal|roll|off|bar|player)\b", told)
        if not match.state.chance and match.state.seat:
            assert match.game.text.explain_turn(match.view(match.state.seat), match.narrator())
            assert all(shown.label for shown in match.shown().values())


@pytest.mark.parametrize(("name", "options"), BOARD_GAMES)
def test_every_move_but_a_pass_is_played_on_squares_that_the_board_has(name, options):
    match = Watched(name, options)
    for _ in match.steps(most=40):
        if match.state.chance or not match.state.seat:
            continue
        scene = match.scene(match.state.seat)
        for move, shown in match.shown().items():
            assert bool(shown.squares) != move.lower().endswith(("pass", "swap")) or name == "backgammon"
            for square in shown.squares:
                assert scene.squares_of(square) == [square] or re.fullmatch("[1-3],[1-3]", square)


def test_a_chess_move_is_clicked_and_drawn_where_openspiel_plays_it():
    import pyspiel

    match, last = Watched("chess"), None
    for _ in match.steps(seed=5, most=80):
        moved = [(*p.came_from, p.column, p.row) for p in match.scene().pieces if p.came_from]
        if last:
            assert (
                "{}{}{}{}".format(*(chr(96 + n) if i % 2 == 0 else n for i, n in enumerate(moved[0]))) in last
            )
        state = match.state.spiel_state
        moves = [pyspiel.chess.action_to_move(action, state.board()) for action in state.legal_actions()]
        last = [move.to_lan()[:4] for move in moves]
        assert ["".join(shown.squares) for shown in match.shown().values()] == last


def test_white_is_seat_2_and_each_side_sees_its_own_pieces_at_the_bottom():
    match = Watched("chess", moves="f3; e5; g4; Qh4#")
    scene = match.scene()
    assert [player.colour for player in scene.players] == ["black", "white"]
    assert [match.scene(seat).upside_down for seat in (OMNISCIENT, 1, 2)] == [False, True, False]
    assert [(p.shape, p.seat, p.column, p.row) for p in scene.pieces if p.highlighted] == [("king", 2, 5, 1)]
    assert scene.captions == [Caption("checkmate")]
    assert match.told() == "Ann moves a queen from d8 to h4: checkmate."
    assert "4 . . . . . . P q" in match.game.board_text(match.view())


@pytest.mark.parametrize(
    ("fen", "clicks"),
    [
        ("4k3/1P6/8/8/8/8/8/R3K2R w KQ - 0 1", {"O-O": ["e1", "g1"], "O-O-O": ["e1", "c1"]}),
        ("1r4kr/8/8/8/8/8/8/4K3 b hb - 0 1", {"O-O": ["g8", "h8"], "O-O-O": ["g8", "b8"]}),
    ],
)
def test_castling_is_clicked_on_the_kings_square_or_in_chess960_on_the_rook(fen, clicks):
    match = Watched("chess", {"chess960": "hb" in fen})
    match.state = match.rules.start_at({"fen": fen})
    assert {move: shown.squares for move, shown in match.shown().items() if move in clicks} == clicks
    match.state.play("O-O")
    assert match.told().endswith("castles kingside.")


def test_the_queen_is_the_first_of_four_promotions_on_one_square():
    match = Watched("chess")
    match.state = match.rules.start_at({"fen": "7k/1P6/8/8/8/8/8/K7 w - - 0 1"})
    promotions = [shown for shown in match.shown().values() if shown.squares == ["b7", "b8"]]
    assert len({shown.label for shown in promotions}) == 4
    assert max(promotions, key=lambda shown: shown.priority).label == "Pawn from b7 to b8, becoming a queen"


@pytest.mark.parametrize("options", [{"board_size": 5, "komi": 0.5}, {"handicap": 3, "max_game_length": 30}])
def test_the_count_of_a_go_board_names_openspiels_winner(options):
    counted = 0
    for seed in range(12):
        match = Watched("go", options).finished(seed)
        [caption], ranks = match.scene().captions, match.state.outcome().ranks
        if caption.text == "count":
            counted += 1
            assert (caption.values[0] > caption.values[1]) == (ranks[0] == 1)
        else:
            assert list(ranks) == [1, 1]
    assert counted


def test_go_counts_captures_and_territory():
    match = Watched("go", {"board_size": 5}, moves="B a2; W a1; B b1; W PASS; B PASS")
    assert [player.captions[0].values for player in match.scene().players] == [[1], [0]]
    assert match.scene().captions == [Caption("count", [25, 7.5])]


@pytest.mark.parametrize("name", ["hex", "connect_four", "tic_tac_toe"])
def test_the_winning_line_runs_through_the_winners_pieces(name):
    for seed in range(6):
        match = Watched(name).finished(seed)
        scene, ranks = match.scene(), list(match.state.outcome().ranks)
        owners = {piece.seat for piece in scene.pieces if (piece.column, piece.row) in scene.line}
        assert owners == (set() if ranks == [1, 1] else {ranks.index(1) + 1})


def test_checkers_tells_a_draw_from_a_win():
    endings = set()
    for seed in range(12):
        match = Watched("checkers").finished(seed)
        [caption] = match.scene().captions
        assert (caption.text == "no_capture") == (list(match.state.outcome().ranks) == [1, 1])
        endings.add(caption.text)
    assert len(endings) > 1


def test_a_backgammon_moves_clicks_say_where_its_checkers_go():
    match, all_clicks = Watched("backgammon"), set()
    for _ in match.steps(seed=1):
        state, scene = match.state.spiel_state, match.scene()
        for seat in 1, 2:
            pieces = [piece for piece in scene.pieces if piece.seat == seat and not piece.shape]
            hidden = [int(p.text) - (1 if p.column in (7, 14) else 5) for p in pieces if p.text]
            assert len(pieces) + sum(hidden) == 15
        if match.state.chance or not match.state.seat:
            continue
        player, labels = state.current_player(), defaultdict(set)
        for action, shown in zip(state.legal_actions(), match.shown().values(), strict=True):
            steps = [step for step in state.spiel_move_to_checker_moves(player, action) if step.num > 0]
            starts = [25 if step.pos > 23 else step.pos + 1 if player else 24 - step.pos for step in steps]
            stops = [
                stop for start, step in zip(starts, steps, strict=True) for stop in (start, start - step.num)
            ]
            assert shown.squares == ([str(max(n, 0)) for n in stops] or ())
            labels[tuple(shown.squares)].add(shown.label)
            all_clicks |= {*shown.squares}
        assert all(len(alike) == 1 for alike in labels.values())
    assert {"25", "0"} <= all_clicks


@pytest.mark.parametrize(("name", "options", "seats"), POKERS)
def test_a_poker_table_shows_a_seat_no_other_card_and_pays_what_openspiel_pays(name, options, seats):
    for seed in range(3):
        match = Watched(name, options, seats)
        for _ in match.steps(seed):
            assert not match.scene(SPECTATOR).pieces
            if not match.state.chance and match.state.seat:
                seen, own = match.cards(match.state.seat), match.state.seat
                assert not Counter(filter(None, seen)) - Counter(match.cards())
                assert len(seen) == len(match.cards()) > len([*filter(None, seen)])
                faded = [sum(piece.faded for piece in match.scene(v).pieces) for v in (own, OMNISCIENT)]
                assert faded[0] == faded[1]
        signs = {"total": 1} if name == "repeated_poker" else {"wins": 1, "loses": -1}
        shown = [
            sum(signs[c.text] * c.values[0] for c in player.captions if c.text in signs)
            for player in match.scene().players
        ]
        paid = [-value if name == "misere" else value for value in match.state.outcome().details["returns"]]
        assert shown == pytest.approx(paid, abs=0.01)


def test_a_hand_of_leduc_is_told_as_each_viewer_knows_it():
    match = Watched("leduc_poker", moves="Chance outcome:5")
    assert (match.cards(), match.cards(2)) == (["Kh"], [])
    assert match.told() == "Ann is dealt the king of hearts."
    match.state.resolve("Chance outcome:0")
    assert [shown.label for shown in match.shown().values()] == ["Check", "Bet"]
    story = []
    for move in "Call", "Raise", "Call":
        labels = [shown.label for shown in match.shown().values()]
        match.state.play(move)
        story.append(match.told(2))
    assert story == ["Ann checks.", "Bo bets, with 3 in the pot.", "Ann calls."]
    assert labels == ["Fold", "Call", "Raise"]
    match.state.resolve("Chance outcome:2")
    assert match.told(2) == "The board gets the queen of spades."
    assert match.game.board_text(match.view(2)) == (
        "Seat 1: ??, 3 in the pot\nSeat 2 (you): Js, 3 in the pot\nBoard: Qs\n"
        "Round 1: seat 1 Call, seat 2 Raise, seat 1 Call"
    )


def story_of(match, viewer, seed):
    """The list of moves of a random match, as a page has it."""
    record = random_record(match.game.name, match.rules.seats, seed=seed, options=match.rules.options)
    changes = ViewChanges(match.rules, "en", ["Ann", "Bo", *"CDEFGHIJ"], viewer)
    story = [sentence for step, state in states(record) for sentence in changes.follow(state, step).story]
    return story, record.result


@pytest.mark.parametrize(("name", "options", "seats"), POKERS)
def test_a_seat_is_told_its_own_cards_and_no_others(name, options, seats):
    match = Watched(name, options, seats)
    own, _ = story_of(match, 2, seed=1)
    whole, _ = story_of(match, OMNISCIENT, seed=1)
    dealt = [sentence for sentence in own if "is dealt" in sentence]
    assert dealt == [sentence for sentence in whole if sentence.startswith("Bo is dealt")] != []
    assert "Chance draws." not in own


@pytest.mark.parametrize("viewer", [OMNISCIENT, 1])
@pytest.mark.parametrize("seed", range(4))
def test_repeated_poker_tells_who_won_each_hand(viewer, seed):
    story, result = story_of(Watched("repeated_poker", {"max_num_hands": 5}), viewer, seed)
    assert re.findall(r"hand (\d+)\.", " ".join(story)) == list("12345")
    wins = re.findall(r"(Ann|Bo) wins (\d+)", " ".join(story))
    assert sum(int(chips) if name == "Ann" else -int(chips) for name, chips in wins) == result.payoffs[0]


def test_a_game_with_no_board_keeps_its_text_inside_a_wrapper():
    match = Watched("misere", {"game": "nim"})
    assert match.scene().text == match.game.board_text(match.view()) == "(0): 1 3 5 7"


def test_a_move_that_is_a_common_word_is_translated():
    match = Watched("matrix_rps", moves="Rock; Paper", language="fr")
    assert match.told(events_seen=0) == "Ann\u00a0: Pierre. Bo\u00a0: Feuille."
    assert Watched("pig", moves="roll; Roll 3", language="fr").told() == "Au hasard\u00a0: le dé donne 3."


@pytest.mark.parametrize("name", BOARDS)
def test_a_drawn_game_has_its_rules_in_both_languages(name):
    game = find_game(f"openspiel:{name}")
    assert game.read_file(f"pages/{name}.en.md") in game.rules_page("en")
    assert game.read_file(f"pages/{name}.fr.md") in game.rules_page("fr")
    prose = re.sub(r"```.*?```|`.*?`", "", game.rules_page("fr"), flags=re.DOTALL)
    assert not re.search(r"(?i)\b(the|of|and|is|seats?|none|with)\b", prose)


def test_a_wrappers_page_has_the_rules_of_the_game_that_it_holds():
    match = Watched("misere", {"game": "hex"})
    page = match.game.rules_page("en", match.rules)
    assert "chain of its stones" in page
    assert "default options" not in page
