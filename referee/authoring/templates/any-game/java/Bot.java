import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * A starter bot. Make it yours by changing what a move is worth.
 *
 * <p>Standard output is for the referee, so print your own notes to System.err.
 */
public final class Bot {
    private final long seat;
    private final Random random;

    /** A new Bot is made for each match. */
    Bot(Json start) {
        seat = start.get("seat").number();
        random = new Random(start.get("seed").number());
        System.err.println(start.get("game").text() + ", seat " + seat);
    }

    /** Chooses at random among the moves that are worth the most. */
    String choose(Json turn) {
        Json view = turn.get("view").get("plain");
        List<String> best = new ArrayList<>();
        double most = Double.NEGATIVE_INFINITY;
        for (Json move : turn.get("moves").list()) {
            double worth = worth(move.text(), view);
            if (worth > most) {
                most = worth;
                best.clear();
            }
            if (worth == most) best.add(move.text());
        }
        return best.get(random.nextInt(best.size()));
    }

    /** All moves are worth the same for now. The page in rules/ says what the view holds. */
    private double worth(String move, Json view) {
        return 0;
    }

    /** The text as a JSON string in ASCII, since a move may hold any character. */
    private static String quoted(String text) {
        var json = new StringBuilder("\"");
        for (char c : text.toCharArray()) {
            boolean isPlain = c >= ' ' && c <= '~' && c != '"' && c != '\\';
            json.append(isPlain ? String.valueOf(c) : String.format("\\u%04x", (int) c));
        }
        return json.append('"').toString();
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
                System.out.println("{\"answer\": {\"id\": " + id + ", \"move\": " + quoted(bot.choose(turn)) + "}}");
            }
        }
    }
}
