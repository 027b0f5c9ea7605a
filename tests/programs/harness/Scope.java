import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One generated method: its text so far, and its variables. Each is declared because the text uses it. */
final class Scope {
    final Dice dice;
    final String name;
    final Primitive result;
    /** The types that it mostly computes with. */
    final List<Primitive> palette = new ArrayList<>();
    /** The type of each parameter, by its name. */
    final Map<String, String> parameters = new LinkedHashMap<>();
    /** The declarations of its local objects. */
    final Set<String> locals = new LinkedHashSet<>();
    /** Numbers that show what it has assigned to, even if its result ignores that. */
    final Set<String> changed = new LinkedHashSet<>();
    /** For each enclosing loop, an {@code int} that counts its turns or is an index. */
    final List<String> counters = new ArrayList<>();
    final List<String> labels = new ArrayList<>();
    final StringBuilder body = new StringBuilder();
    /** Whether it touches the heap at all, and whether it also uses objects and calls. */
    final boolean usesArrays;
    final boolean usesObjects;
    /** Whether it calls another generated method. */
    boolean calls;

    private final int variablesOfAType;
    private int variablesUsed;
    private int names;

    Scope(Dice dice, String name, Primitive result) {
        this.dice = dice;
        this.name = name;
        this.result = result;
        usesArrays = !dice.oneIn(5);
        usesObjects = usesArrays && dice.oneIn(2);
        variablesOfAType = dice.pick(2, 2, 2, 3, 8);
        palette.addAll(usesArrays ? List.of(Primitive.INT, result, dice.pick(Primitive.values()))
                : List.of(Primitive.values()));
    }

    void line(String line) {
        body.append(line).append('\n');
    }

    String fresh(String prefix) {
        return prefix + names++;
    }

    Primitive type() {
        return dice.among(palette);
    }

    Primitive number() {
        Primitive type = type();
        return type == Primitive.BOOLEAN ? Primitive.INT : type;
    }

    /** A parameter, which gets the field of this name in {@link Inputs}. */
    String input(String type, String parameter) {
        parameters.put(parameter, type);
        return parameter;
    }

    /** A type's variables take turns, since a compiler folds the likes of {@code x - x}. */
    String variable(Primitive type) {
        return input(type.toString(), type.toString() + variablesUsed++ % variablesOfAType);
    }

    String assigned(Primitive type) {
        String variable = variable(type);
        changed.add(type.bits(variable));
        return variable;
    }

    /** One of {@code n}, {@code k}, {@code high} and {@code low}, which never change. */
    String fixed(String parameter) {
        return input("int", parameter);
    }

    String array(Primitive type) {
        return input(type + "[]", type + "s" + dice.pick(0, 0, 1));
    }

    String node() {
        return input("Things.Node", "node" + dice.below(2));
    }

    /** An array of two elements that stays within the method. */
    String localArray(Primitive type) {
        String array = type + "Local";
        locals.add(type + "[] " + array + " = {" + input(type.toString(), type + "0") + ", " + type.edges[1] + "};");
        changed.add(type.bits(array + "[0]") + " + 5L * " + type.bits(array + "[1]"));
        return array;
    }

    String pair() {
        String pair = "pair" + dice.below(2);
        locals.add("Things.Pair " + pair + " = new Things.Pair(" + fixed("n") + ", " + fixed("high") + ");");
        changed.add(pair + ".first + 5L * " + pair + ".second");
        return pair;
    }

    /** The innermost loop's counter, mostly. Outside loops it is a small number. */
    String counter() {
        return counters.isEmpty() ? fixed(dice.pick("n", "k"))
                : dice.oneIn(4) ? dice.among(counters) : counters.get(counters.size() - 1);
    }
}
