import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Just enough JSON to read the referee's messages, which it trusts to be valid. */
record Json(Object value) {
    static Json parse(String line) {
        return new Parser(line).value();
    }

    boolean has(String name) {
        return ((Map<?, ?>) value).containsKey(name);
    }

    Json get(String name) {
        Json field = (Json) ((Map<?, ?>) value).get(name);
        if (field == null) throw new IllegalArgumentException("no field is named " + name);
        return field;
    }

    @SuppressWarnings("unchecked")
    List<Json> list() {
        return (List<Json>) value;
    }

    String text() {
        return (String) value;
    }

    /** A whole number. It is a long because a seed may be too large for an int. */
    long number() {
        return ((Double) value).longValue();
    }

    /** Any number, such as a parameter. */
    double real() {
        return (Double) value;
    }

    boolean isTrue() {
        return (Boolean) value;
    }

    private static final class Parser {
        private final String line;
        private int at;

        Parser(String line) {
            this.line = line;
        }

        Json value() {
            if (take('{')) return new Json(object());
            if (take('[')) return new Json(array());
            if (take('"')) return new Json(string());
            return new Json(literal());
        }

        private Map<String, Json> object() {
            Map<String, Json> fields = new HashMap<>();
            while (!take('}')) {
                String name = value().text();
                take(':');
                fields.put(name, value());
                take(',');
            }
            return fields;
        }

        private List<Json> array() {
            List<Json> elements = new ArrayList<>();
            while (!take(']')) {
                elements.add(value());
                take(',');
            }
            return elements;
        }

        private String string() {
            var text = new StringBuilder();
            for (char c; (c = line.charAt(at++)) != '"'; ) {
                text.append(c == '\\' ? escaped() : c);
            }
            return text.toString();
        }

        private char escaped() {
            char c = line.charAt(at++);
            if (c != 'u') return "\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(c));
            at += 4;
            return (char) Integer.parseInt(line, at - 4, at, 16);
        }

        private Object literal() {
            int start = at;
            while (at < line.length() && ",]} \t".indexOf(line.charAt(at)) < 0) at++;
            String word = line.substring(start, at);
            return switch (word) {
                case "true" -> true;
                case "false" -> false;
                case "null" -> null;
                default -> Double.valueOf(word);
            };
        }

        /** Skips white space, then steps over the given character if it is next. */
        private boolean take(char c) {
            while (Character.isWhitespace(line.charAt(at))) at++;
            if (line.charAt(at) != c) return false;
            at++;
            return true;
        }
    }
}
