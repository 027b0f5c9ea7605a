import java.util.Locale;

/** A primitive type, with the values at which its arithmetic is easily got wrong. */
enum Primitive {
    BOOLEAN("true", "false"),
    BYTE("(byte) 0", "(byte) 1", "(byte) -1", "(byte) 127", "(byte) -128"),
    SHORT("(short) 0", "(short) -1", "(short) 255", "(short) 32767", "(short) -32768"),
    CHAR("(char) 0", "(char) 1", "(char) 128", "(char) 32768", "(char) 65535"),
    INT("0", "1", "-1", "2", "31", "32", "0x7fffffff", "0x80000000"),
    LONG("0L", "1L", "-1L", "64L", "0x80000000L", "Long.MAX_VALUE", "Long.MIN_VALUE"),
    FLOAT("0f", "-0f", "1f", "0x1p31f", "Float.NaN", "Float.MIN_VALUE", "Float.MAX_VALUE",
            "Float.NEGATIVE_INFINITY"),
    DOUBLE("0d", "-0d", "-1d", "0x1p63", "Double.NaN", "Double.MIN_VALUE", "Double.MAX_VALUE",
            "Double.POSITIVE_INFINITY");

    final String[] edges;

    Primitive(String... edges) {
        this.edges = edges;
    }

    boolean isWhole() {
        return this != BOOLEAN && compareTo(FLOAT) < 0;
    }

    /** An expression of this type as a long, with one pattern for every NaN. */
    String bits(String value) {
        switch (this) {
            case BOOLEAN: return "(" + value + " ? 1 : 0)";
            case FLOAT: return "Float.floatToIntBits(" + value + ")";
            case DOUBLE: return "Double.doubleToLongBits(" + value + ")";
            default: return value;
        }
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
