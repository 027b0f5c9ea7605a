import com.google.gson.*;
import com.google.gson.stream.*;
import java.io.*;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;

/** Gson's streams and trees, which need no reflection. */
public class UsesGson {
    private static final String TEXT = "{\"name\": \"Zo\\u00eb \\\"Z\\\" 世界\", \"id\": 9007199254740993, \"ok\": true,"
            + " \"readings\": [1.5, -2e-3, 7], \"none\": null, \"skip\": {\"a\": [[], {}]}}";

    public static void main(String[] arguments) throws IOException {
        reading();
        writing();
        trees();
        errors();
    }

    static void reading() throws IOException {
        InputStream bytes = new ByteArrayInputStream(TEXT.getBytes(StandardCharsets.UTF_8));
        try (JsonReader in = new JsonReader(new InputStreamReader(bytes, StandardCharsets.UTF_8))) {
            in.beginObject();
            Print.values(in.nextName(), in.nextString(), in.nextName(), in.nextLong(), in.nextName(), in.nextBoolean());
            Print.values(in.nextName(), in.peek());
            for (in.beginArray(); in.hasNext();) {
                Print.values(in.getPath(), in.nextDouble());
            }
            for (in.endArray(); in.hasNext(); in.skipValue()) {
                Print.values(in.nextName(), in.peek(), in);
            }
            in.endObject();
            Print.values(in.peek());
        }
    }

    static void writing() throws IOException {
        StringWriter text = new StringWriter();
        try (JsonWriter out = new JsonWriter(text)) {
            out.setIndent("  ");
            out.setHtmlSafe(true);
            out.beginObject().name("text").value("<a>\t\u0001é").name("none").nullValue().name("numbers").beginArray();
            out.value(1e21).value(Long.MIN_VALUE).value(new BigDecimal("1.10")).endArray().endObject();
        }
        Print.values(text);
    }

    static void trees() {
        JsonObject tree = JsonParser.parseString(TEXT).getAsJsonObject();
        JsonObject copy = tree.deepCopy();
        copy.addProperty("added", 2.5f);
        copy.getAsJsonArray("readings").add('c');
        Print.values(copy, tree.keySet(), tree.equals(copy), tree.get("id").getAsBigInteger());
        new JsonStreamParser("[1] {a: 'lenient'} // comment\n 3").forEachRemaining(Print::values);
    }

    static void errors() {
        Print.failure(() -> JsonParser.parseString("{\"a\": [1, 2}"));
        Print.failure(() -> new JsonReader(new StringReader("[1]")).nextString());
        Print.failure(() -> new JsonWriter(new StringWriter()).value(Double.NaN));
        Print.failure(() -> JsonParser.parseString("[]").getAsJsonObject());
    }
}
