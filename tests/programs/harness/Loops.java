/** Writes the heads and tails of loops, in the shapes that a compiler counts, unrolls and takes checks out of. */
final class Loops {
    private final Scope scope;
    private final Dice dice;
    private final Expressions expressions;

    Loops(Scope scope, Expressions expressions) {
        this.scope = scope;
        this.expressions = expressions;
        dice = scope.dice;
    }

    void write(Runnable body) {
        String i = scope.fresh("i"), label = scope.fresh("loop"), second = scope.fresh("j");
        int outer = scope.counters.size();
        scope.line("{ int " + i + " = 0, " + second + " = " + dice.pick("0", "1", expressions.small()) + ";");
        scope.body.append(label).append(": ");
        String tail = open(i, second);
        scope.labels.add(label);
        body.run();
        scope.labels.remove(label);
        scope.counters.subList(outer, scope.counters.size()).clear();
        scope.line(tail);
        // A counter that is dead after its loop can be replaced, and one that is live must be right.
        scope.line(dice.oneIn(3) ? scope.assigned(Primitive.INT) + " += " + i + " * 31 + " + second + "; }" : "}");
    }

    /** Writes a loop's head and notes its counters. Returns its tail. */
    private String open(String i, String second) {
        int step = dice.pick(1, 1, 1, 1, 1, 2, 3, 5, 7);
        String also = "";
        if (dice.oneIn(4)) {
            also = ", " + second + " += " + dice.pick("1", "1", "2", scope.fixed("k"));
        }
        String counter = i, tail = "}";
        switch (dice.below(scope.usesArrays ? 20 : 12)) {
            case 0: case 1:
                head(i + " = " + limit() + " - 1", i + dice.pick(" >= 0", " >= 0", " > 0", " >= " + start()),
                        i + " -= " + step + also);
                break;
            case 2:
                head(i + " = " + limit(), i + "-- > 0", second + "++");
                break;
            case 3: case 4:
                counter = nearOverflow(i, step, also);
                break;
            case 5:
                uncounted(i, second, step);
                break;
            case 6:
                counter = ofAnotherType(step);
                break;
            case 7:
                scope.line("do {");
                tail = "} while ((" + i + " += " + step + ") < " + limit() + ");";
                break;
            case 8:
                head(second + " = " + limit() + " - 1", i + " < " + second, i + "++, " + second + "--");
                scope.counters.add(second);
                break;
            case 12: case 13:
                overElements(i);
                break;
            default:
                head(i + " = " + start(), i + dice.pick(" < ", " < ", " < ", " < ", " <= ", " + 1 < ") + limit(),
                        i + " += " + step + also);
        }
        if (!also.isEmpty()) {
            scope.counters.add(second);
        }
        scope.counters.add(counter);
        return tail;
    }

    private void head(String start, String condition, String update) {
        scope.line("for (" + start + "; " + condition + "; " + update + ") {");
    }

    private String start() {
        return dice.oneIn(4) ? scope.counter() + " % 16" : dice.oneIn(30) ? "-1" : dice.pick("0", "0", "0", "1");
    }

    /** Never much over twenty. It may be zero or less. */
    private String limit() {
        switch (dice.below(scope.usesObjects ? 11 : scope.usesArrays ? 9 : 5)) {
            case 0: return dice.pick("0", "1", "2", "3", "4", "8", "9", "12");
            case 1: return "(" + scope.counter() + " & 15)";
            case 2: return "(" + expressions.of(Primitive.INT, 0) + " & 7)";
            case 5: case 6: return length();
            case 7: return length() + dice.pick(" - 1", " - 2", " / 2", " - " + scope.fixed("k"));
            case 8: return "Math.min(" + length() + ", " + (dice.oneIn(2) ? length() : scope.fixed("n")) + ")";
            case 9: return scope.node() + ".count % 16";
            case 10: return scope.node() + ".ints.length";
            default: return scope.fixed("n");
        }
    }

    private String length() {
        return scope.array(scope.type()) + ".length";
    }

    /** The counter may step over the limit and wrap. Returns an expression for its distance from the start. */
    private String nearOverflow(String i, int step, String also) {
        boolean isUp = dice.oneIn(2);
        String edge = dice.oneIn(4) ? (isUp ? "Integer.MAX_VALUE" : "Integer.MIN_VALUE")
                : scope.fixed(isUp ? "high" : "low");
        String start = "(" + edge + (isUp ? " - " : " + ") + expressions.small() + ")";
        head(i + " = " + start, i + (isUp ? " <" : " >") + dice.pick(" ", "= ") + edge,
                i + (isUp ? " += " : " -= ") + step + also);
        String distance = isUp ? "(" + i + " - " + start + ")" : "(" + start + " - " + i + ")";
        if (scope.usesArrays && dice.oneIn(2)) {
            // Only the array's end stops a counter that has wrapped.
            scope.line(scope.assigned(Primitive.LONG) + " += " + scope.array(Primitive.INT) + "[" + distance
                    + "] + (long) " + i + ";");
        } else {
            scope.line("if (" + distance + " > 11) break;");
            scope.line(scope.assigned(Primitive.LONG) + " += " + i + ";");
        }
        return distance;
    }

    /** Loops whose turns cannot be worked out from their heads. */
    private void uncounted(String i, String turns, int step) {
        String update = dice.pick(" += " + step, " += " + scope.fixed("k"), " = " + i + " * 2 + 1", "++");
        head(i + " = " + start(), i + dice.pick(" != ", " < ") + limit(), i + update);
        scope.line("if (++" + turns + " > 12) break;");
        if (dice.oneIn(2)) {
            scope.line("if (" + expressions.condition(1) + ") " + i + dice.pick("++;", "--;", " += 2;"));
        }
    }

    private String ofAnotherType(int step) {
        String wide = scope.fresh("w"), type = dice.pick("long", "long", "byte", "short", "char");
        String start = type.equals("long") ? dice.pick("0L", "0x7ffffffdL", "0xfffffffeL")
                : "(" + type + ") " + dice.pick(0, 125, 32765, 65533);
        String distance = type.equals("long") ? "((int) (" + wide + " - " + start + "))"
                : "((byte) (" + wide + " - " + start + "))";
        head(type + " " + wide + " = " + start, type.equals("long") ? wide + " < " + start + " + " + limit()
                : distance + " < " + limit(), wide + " += " + step);
        scope.line(scope.assigned(Primitive.LONG) + " ^= " + wide + ";");
        return distance;
    }

    private void overElements(String i) {
        String each = scope.fresh("e");
        int sort = scope.usesObjects ? dice.below(4) : 0;
        Primitive type = sort == 0 ? scope.type() : Primitive.INT;
        if (sort == 1) {
            head("Things.Node " + each + " = " + scope.node(), each + " != null && " + i + " < 9",
                    each + " = " + each + ".next");
            each += ".weigh(" + i + ")";
        } else if (sort == 2) {
            scope.line("for (Object " + each + " : " + scope.input("Object[]", "objects") + ") {");
            each = "(" + each + " instanceof Things.Op ? ((Things.Op) " + each + ").apply(" + i + ") : 1)";
        } else {
            String source = sort == 3 ? scope.input("java.util.List<Integer>", "list") : scope.array(type);
            scope.line("for (" + type + " " + each + " : " + source + ") {");
        }
        scope.line(scope.assigned(type) + (type == Primitive.BOOLEAN ? " ^= " : " += ") + each + ";");
        scope.line(i + " = " + i + " + 1 & 15;");
    }
}
