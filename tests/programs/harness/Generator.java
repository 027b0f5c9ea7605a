import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Writes ten programs of seeded methods, to catch a compiler's mistakes: {@code Generator FOLDER [BATCH]}.
 *
 * <p>Each method prints one line: its name, its result or exception for several sets of {@link Inputs}, and a digest
 * of what it has changed. A program's number is its seed.
 */
public final class Generator {
    private static final int CLASSES = 10;
    private static final int METHODS = 100;
    private static final int CALLS = 8;
    /** How many values of each type a program has for arguments. */
    private static final int VALUES = 32;

    private final int seed;
    private final Dice dice;
    private final StringBuilder text = new StringBuilder();
    private final List<Scope> methods = new ArrayList<>();

    private Generator(int seed) {
        this.seed = seed;
        dice = new Dice(seed);
    }

    public static void main(String[] args) throws IOException {
        int first = args.length > 1 ? CLASSES * Integer.parseInt(args[1]) : 0;
        for (int seed = first; seed < first + CLASSES; seed++) {
            String name = "Generated" + seed;
            Files.writeString(Path.of(args[0], name + ".java"), new Generator(seed).program(name));
        }
    }

    private String program(String name) {
        line("@SuppressWarnings({\"cast\", \"divzero\", \"fallthrough\"})");
        line("public class " + name + " {");
        for (Primitive type : Primitive.values()) {
            StringBuilder values = new StringBuilder();
            for (int i = 0; i < VALUES; i++) {
                values.append(i < type.edges.length ? type.edges[i] : dice.literal(type)).append(", ");
            }
            line("static " + type + "[] " + type + "Values = {" + values + "};");
        }
        for (int index = 0; index < METHODS; index++) {
            method("m" + index, Primitive.values()[index % Primitive.values().length]);
        }
        driver();
        return text.append("}\n").toString();
    }

    private void method(String name, Primitive result) {
        Scope scope = new Scope(dice, name, result);
        new Statements(scope, methods.stream().filter(it -> !it.calls).collect(Collectors.toList())).writeBody();
        methods.add(scope);
        line("static " + result + " " + name + "(" + scope.parameters.entrySet().stream()
                .map(it -> it.getValue() + " " + it.getKey()).collect(Collectors.joining(", ")) + ") {");
        scope.locals.forEach(this::line);
        line(scope.body + "}");
    }

    /** The arguments come from static fields that change, so no compiler can know them. */
    private void driver() {
        Map<String, String> numbers = new TreeMap<>();
        line("static long call(int method) {\nswitch (method) {");
        for (int index = 0; index < METHODS; index++) {
            Scope method = methods.get(index);
            List<String> arguments = new ArrayList<>();
            method.parameters.forEach((parameter, type) -> {
                boolean isNumber = parameter.matches("[a-z]+\\d") && parameter.startsWith(type);
                if (isNumber) {
                    numbers.put(parameter, type);
                }
                arguments.add(isNumber ? parameter : "Inputs." + parameter);
            });
            String call = method.name + "(" + String.join(", ", arguments) + ")";
            line("case " + index + ": return " + method.result.bits(call) + ";");
        }
        line("default: return 0;\n}\n}");
        numbers.forEach((name, type) -> line("static " + type + " " + name + ";"));
        line("static void draw() {\nInputs.draw();");
        numbers.forEach((name, type) -> line(name + " = " + type + "Values[Inputs.below(" + VALUES + ")];"));
        line("}\npublic static void main(String[] args) {");
        line("for (int method = 0; method < " + METHODS + "; method++) {");
        line("System.out.print('m'); System.out.print(method); Inputs.reset(" + seed * METHODS + " + method);");
        line("for (int turn = 0, thrown = 0; turn < " + CALLS + "; turn++) {\nSystem.out.print(' '); draw();");
        line("try { System.out.print(call(method)); }");
        line("catch (RuntimeException e) { Inputs.show(e, thrown++ == 0); }\n}");
        line("System.out.print(' '); System.out.println(Inputs.digest());\n}\n}");
    }

    private void line(String line) {
        text.append(line).append('\n');
    }
}
