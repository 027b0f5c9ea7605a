import java.util.List;
import java.util.stream.Collectors;

/** Writes the statements of a generated method, each on a line of its own so that a trace names it. */
final class Statements {
    private static final int LOOP_DEPTH = 3;

    private final Scope scope;
    private final Dice dice;
    private final Expressions expressions;
    private final Loops loops;
    /** The earlier methods that call no others. */
    private final List<Scope> callees;
    /** Most methods catch nothing, since a compiler does more with those. */
    private final boolean catches;

    Statements(Scope scope, List<Scope> callees) {
        this.scope = scope;
        this.callees = callees;
        dice = scope.dice;
        expressions = new Expressions(scope);
        loops = new Loops(scope, expressions);
        catches = dice.oneIn(4);
    }

    void writeBody() {
        if (catches) {
            tryCatch(3);
        } else if (scope.usesArrays) {
            loop(dice.pick(1, 1, 2, 2, 3));
        } else {
            statement(2);
        }
        if (!scope.usesArrays || dice.oneIn(2)) {
            statement(1);
        }
        String result = expressions.of(scope.result, scope.usesArrays ? 1 : 2);
        if (!scope.changed.isEmpty()) {
            scope.line("Inputs.trace = Inputs.trace * 31 + " + String.join(" + 3L * ", scope.changed) + ";");
        }
        scope.line("return " + result + ";");
    }

    private void statement(int depth) {
        switch (depth <= 0 ? 0 : dice.below(9)) {
            case 1: case 2:
                block("if (" + expressions.condition(1) + ") {", depth, "}");
                if (dice.oneIn(2)) {
                    block("else {", 1, "}");
                }
                break;
            case 3: case 4: case 5:
                loop(depth);
                break;
            case 6:
                choice(depth);
                break;
            case 7:
                if (catches) {
                    tryCatch(depth);
                    break;
                }
                simple();
                break;
            default:
                simple();
        }
    }

    private void block(String before, int depth, String after) {
        scope.line(before);
        statement(depth - 1);
        scope.line(after);
    }

    private void loop(int depth) {
        if (scope.labels.size() == LOOP_DEPTH) {
            simple();
            return;
        }
        loops.write(() -> {
            if (dice.oneIn(2)) {
                simple();
            }
            if (dice.oneIn(4)) {
                leave();
            }
            statement(depth - 1);
        });
    }

    private void leave() {
        String label = dice.among(scope.labels);
        String exit = dice.oneIn(5) ? "return " + expressions.leaf(scope.result)
                : dice.oneIn(8) ? "throw new Things.Refused(\"left\")" : dice.pick("break ", "continue ") + label;
        scope.line("if (" + expressions.condition(1) + ") " + exit + ";");
    }

    /** A dense switch or a sparse one, some of whose cases fall through. */
    private void choice(int depth) {
        int stride = dice.pick(1, 1, 1000), cases = dice.pick(2, 3, 6), first = dice.pick(-1, 0, 1);
        String key = dice.oneIn(2) ? scope.counter() : expressions.of(Primitive.INT, 1) + " % " + (cases + 1);
        scope.line("switch (" + key + " * " + stride + ") {");
        for (int at = first; at < first + cases; at++) {
            scope.line("case " + at * stride + ":");
            Primitive type = scope.number();
            scope.line(expressions.target(type) + dice.pick(" += ", " = ") + expressions.leaf(type) + ";");
            scope.line(dice.pick("break;", "break;", ""));
        }
        block("default:", Math.min(depth, 2), "}");
    }

    private void tryCatch(int depth) {
        Primitive whole = dice.pick(Primitive.BYTE, Primitive.CHAR, Primitive.INT, Primitive.LONG);
        block("try {", depth, dice.oneIn(2) ? expressions.target(whole) + dice.pick(" /= ", " %= ")
                + expressions.leaf(whole) + ";" : "");
        simple();
        String caught = scope.fresh("e");
        scope.line("} catch (" + dice.pick("RuntimeException", "RuntimeException", "ArithmeticException",
                "IndexOutOfBoundsException | NullPointerException", "ClassCastException | ArrayStoreException")
                + " " + caught + ") {");
        scope.line(scope.assigned(Primitive.INT) + " += Inputs.message(" + caught + ").hashCode();");
        if (dice.oneIn(3)) {
            block("} finally {", 1, "");
        }
        scope.line("}");
    }

    private void simple() {
        if (scope.usesObjects && dice.oneIn(2)) {
            scope.line(withObjects() + ";");
        } else if (scope.usesArrays && dice.oneIn(8)) {
            scope.line(withArrays(scope.type()) + ";");
        } else {
            scope.line(assignment() + ";");
        }
    }

    private String assignment() {
        Primitive type = scope.type();
        if (type == Primitive.BOOLEAN || dice.oneIn(3)) {
            String sign = type == Primitive.BOOLEAN ? dice.pick("", "&", "|", "^") : "";
            return expressions.target(type) + " " + sign + "= " + expressions.of(type, dice.pick(0, 1, 2));
        } else if (dice.oneIn(8)) {
            return expressions.target(type) + dice.pick("++", "--");
        }
        Primitive other = scope.number();
        return expressions.target(type) + " " + expressions.operator(type, other) + "= "
                + expressions.of(other, dice.pick(0, 1, 1));
    }

    private String withArrays(Primitive type) {
        String array = scope.array(type);
        switch (dice.below(6)) {
            case 0: return array + " = " + scope.array(type) + dice.pick("", ".clone()");
            case 1: return array + " = new " + type + "[" + expressions.small() + dice.pick("", " + 12") + "]";
            case 2: return "System.arraycopy(" + array + ", " + expressions.index() + ", " + scope.array(type) + ", "
                    + expressions.small() + ", " + scope.fixed("k") + ")";
            case 3: return scope.input("int[][]", "grid") + " = new int[" + scope.fixed("n") + " + 8]["
                    + scope.fixed("k") + " * 5]";
            default: return array + "[" + expressions.index() + "] = " + expressions.element(type);
        }
    }

    private String withObjects() {
        switch (dice.below(14)) {
            case 0: case 1: return expressions.node() + ".change()";
            case 2: case 3:
                String node = scope.node();
                scope.changed.add("Inputs.summary(" + node + ")");
                return node + " = " + anyNode();
            case 4: return expressions.node() + ".next = " + anyNode();
            case 5: return scope.input("Things.Node[]", "nodes") + "[" + expressions.index() + "] = " + anyNode();
            case 6: case 7: return scope.input("Object[]", "objects") + "[" + expressions.index() + "] = "
                    + (dice.oneIn(2) ? anyNode()
                            : dice.oneIn(4) ? dice.pick("null", "\"text\"") : expressions.object());
            case 8: return scope.pair() + " = " + scope.pair() + (dice.oneIn(4) ? ""
                    : ".plus(" + expressions.leaf(Primitive.INT) + ")");
            case 9: return "if (" + expressions.condition(0) + ") Inputs.kept = " + scope.pair();
            case 10: return scope.assigned(Primitive.BOOLEAN) + " ^= " + scope.pair() + " == "
                    + (dice.oneIn(2) ? "Inputs.kept" : scope.pair());
            default: return callees.isEmpty() || scope.labels.size() > 1 ? assignment() : call(dice.among(callees));
        }
    }

    private String anyNode() {
        return dice.oneIn(2) ? expressions.newNode() : expressions.node();
    }

    private String call(Scope callee) {
        scope.calls = true;
        String arguments = callee.parameters.entrySet().stream()
                .map(it -> it.getKey().matches("int\\d") ? expressions.leaf(Primitive.INT)
                        : scope.input(it.getValue(), it.getKey()))
                .collect(Collectors.joining(", "));
        return scope.assigned(callee.result) + " = " + callee.name + "(" + arguments + ")";
    }
}
