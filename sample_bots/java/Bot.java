import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * A starter bot. Make it yours by changing what a move is worth in each game.
 *
 * <p>Standard output is for the referee, so print your own notes to System.err.
 */
public final class Bot {
    private final String game;
    private final long seat;
    private final double caution; // bot.toml declares it
    private final Random random;

    /** A new Bot is made for each match. */
    Bot(Json start) {
        game = start.get("game").text();
        seat = start.get("seat").number();
        random = new Random(start.get("seed").number());
        boolean declared = start.has("parameters") && start.get("parameters").has("caution");
        caution = declared ? start.get("parameters").get("caution").real() : 0;
        System.err.println(game + ", seat " + seat + ", caution " + caution);
    }

    /** Chooses at random among the moves that are worth the most. */
    String choose(Json turn) {
        Json view = turn.get("view").get(game);
        List<String> best = new ArrayList<>();
        double most = Double.NEGATIVE_INFINITY;
        for (Json element : turn.get("moves").list()) {
            String move = element.text();
            double worth = game.equals("epervier") ? epervier(move, view) : strategie(move, view);
            if (worth > most) {
                most = worth;
                best.clear();
            }
            if (worth == most) best.add(move);
        }
        return best.get(random.nextInt(best.size()));
    }

    /** The hawk captures all it can. An attacker runs for row 13, and may keep clear of the hawk. */
    private double epervier(String move, Json view) {
        if (!view.get("phase").text().equals("walk")) return 0;
        if (view.get("hawk_seat").number() == seat) {
            return move.split("x").length - 1; // d13-c7:7xc9xd10
        }
        String[] parts = move.split("[-:]"); // c1-e5:6
        String origin = parts[0], target = parts[1], hawk = view.get("hawk").text();
        if (row(target) == 13) return 100;
        return row(target) - row(origin) + caution * (safety(target, hawk) - safety(origin, hawk));
    }

    /** How many steps the hawk needs to reach the square, up to 12. It never reaches row 1. */
    private static int safety(String square, String hawk) {
        int steps = Math.abs(square.charAt(0) - hawk.charAt(0)) + Math.abs(row(square) - row(hawk));
        return row(square) == 1 ? 12 : Math.min(steps, 12);
    }

    /** Attack when it can, and leave the flag where it is. */
    private int strategie(String move, Json view) {
        if (move.contains("x")) return 2; // c5xc9
        if (!move.contains("-")) return 0; // sniper@c3, c9?flag or end
        String origin = move.split("-")[0]; // c4-c5
        for (Json piece : view.get("pieces").list()) {
            if (piece.get("square").text().equals(origin)) {
                return piece.get("kind").text().equals("flag") ? -1 : 1;
            }
        }
        return 1;
    }

    private static int row(String square) {
        return Integer.parseInt(square.substring(1));
    }

    public static void main(String[] args) throws IOException {
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        System.out.println("{\"hello\": {}}");

        Bot bot = null;
        for (String line; (line = input.readLine()) != null; ) {
            Json message = Json.parse(line);
            if (message.has("match_start")) {
                bot = new Bot(message.get("match_start"));
            } else if (message.has("turn")) {
                Json turn = message.get("turn");
                long id = turn.get("id").number();
                String move = bot.choose(turn);
                System.out.println("{\"answer\": {\"id\": " + id + ", \"move\": \"" + move + "\"}}");
            }
        }
    }
}
