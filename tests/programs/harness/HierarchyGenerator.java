import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Writes programs that initialise seeded class hierarchies: {@code HierarchyGenerator FOLDER}.
 *
 * <p>A hierarchy's driver takes numbered steps, and prints a line for each. The last steps print
 * each type's statics. Most initialisers are silent, so that only those values show when they ran.
 */
public final class HierarchyGenerator {
    private static final int PROGRAMS = 10;
    private static final int HIERARCHIES = 10;
    private static final int STEPS = 8;

    private enum Kind { CLASS, INTERFACE, ENUM }

    /** What a type's initialiser does. Only {@code LOGS} and {@code MEDDLES} print. */
    private enum Role { ABSENT, PURE, READS, WRITES, CATCHES, THROWS, LOGS, MEDDLES }

    /** Its members' names end in its index, so that none hides another. */
    private static final class Type {
        int index;
        Kind kind;
        Role role;
        boolean hasDefault;
        boolean hasList;
        boolean hasLambda;
        Type parent;
        final Set<Type> interfaces = new LinkedHashSet<>();
        /** The type itself and all its supertypes. */
        final Set<Type> lineage = new LinkedHashSet<>();

        boolean hasCount() {
            return kind != Kind.INTERFACE;
        }

        boolean hasState() {
            return role != Role.ABSENT;
        }

        boolean cannotFail() {
            return lineage.stream().allMatch(Type::isSelfContained);
        }

        boolean isSelfContained() {
            return role == Role.ABSENT || role == Role.PURE || role == Role.LOGS;
        }

        @Override
        public String toString() {
            return kind.name().substring(0, 1) + index;
        }
    }

    private final Random random;
    private final StringBuilder text = new StringBuilder();
    private final List<Type> types = new ArrayList<>();
    /** The types that the code being written may use. */
    private List<Type> usable;

    private HierarchyGenerator(int seed) {
        random = new Random(0x9e3779b97f4a7c15L * (seed + 1));
    }

    public static void main(String[] args) throws IOException {
        for (int program = 0; program < PROGRAMS; program++) {
            String name = "Hierarchies" + program;
            StringBuilder calls = new StringBuilder();
            StringBuilder classes = new StringBuilder();
            for (int seed = program * HIERARCHIES; seed < (program + 1) * HIERARCHIES; seed++) {
                calls.append("H" + seed + ".run();\n");
                classes.append(new HierarchyGenerator(seed).hierarchy("H" + seed));
            }
            Files.writeString(Path.of(args[0], name + ".java"),
                    "import java.util.ArrayList;\nimport java.util.function.*;\n"
                    + "public class " + name + " {\npublic static void main(String[] args) {\n"
                    + calls + "}\n}\n" + classes);
        }
    }

    /** A top-level class, since javac gives each of those one table for all its enum switches. */
    private String hierarchy(String name) {
        boolean isQuiet = chance(3);
        for (int count = 5 + random.nextInt(6); types.size() < count;) {
            types.add(newType(isQuiet));
        }
        boolean hasCycles = chance(2);
        line("class " + name + " {");
        for (Type type : types) {
            declare(type, hasCycles && chance(2) ? types : types.subList(0, type.index));
        }
        driver(name);
        return text.append("}\n").toString();
    }

    private Type newType(boolean isQuiet) {
        Type type = new Type();
        type.index = types.size();
        type.kind = chance(8) ? Kind.ENUM : chance(3) ? Kind.INTERFACE : Kind.CLASS;
        type.role = !isQuiet && chance(2) ? pick(Role.LOGS, Role.LOGS, Role.MEDDLES)
                : chance(8) ? Role.THROWS
                : pick(Role.ABSENT, Role.PURE, Role.PURE, Role.PURE, Role.READS, Role.READS,
                        Role.READS, Role.WRITES, Role.WRITES, Role.CATCHES);
        type.hasDefault = type.kind == Kind.INTERFACE && chance(2);
        type.hasList = type.hasState() && chance(5);
        type.hasLambda = type.hasState() && chance(8);
        type.lineage.add(type);
        if (type.kind == Kind.CLASS && chance(2)) {
            type.parent = any(types, other -> other.kind == Kind.CLASS);
        }
        if (type.parent != null) {
            type.lineage.addAll(type.parent.lineage);
        }
        for (int tries = random.nextInt(3); tries > 0; tries--) {
            Type other = any(types, it -> it.kind == Kind.INTERFACE);
            if (other != null) {
                type.interfaces.add(other);
                type.lineage.addAll(other.lineage);
            }
        }
        return type;
    }

    private void declare(Type type, List<Type> seenByInitialiser) {
        String parent = type.parent == null ? "" : " extends " + type.parent;
        String interfaces = type.interfaces.isEmpty() ? ""
                : (type.kind == Kind.INTERFACE ? " extends " : " implements ")
                + type.interfaces.stream().map(Type::toString).collect(Collectors.joining(", "));
        String keyword = type.kind == Kind.CLASS ? "static class"
                : type.kind == Kind.ENUM ? "enum" : "interface";
        line(keyword + " " + type + parent + interfaces + " { // " + type.role);
        usable = new ArrayList<>(type.isSelfContained() ? List.of() : seenByInitialiser);
        // A type meets itself only through others: javac refuses an enum's forward references.
        usable.remove(type);
        if (type.kind == Kind.ENUM) {
            line("A(" + number() + "), B(" + read() + "), C(" + number() + ");");
        }
        line("static final int CONSTANT" + type.index + " = " + number() + ";");
        if (type.hasState()) {
            initialiser(type);
        } else if (type.hasCount()) {
            line("static int count" + type.index + ";");
        }
        // Methods use only earlier types, so that none recurses.
        usable = types.subList(0, type.index);
        methods(type);
        line("}");
    }

    private void initialiser(Type type) {
        int index = type.index;
        boolean isNoisy = type.role == Role.LOGS || type.role == Role.MEDDLES;
        if (isNoisy) {
            block(type, "begin", "Trace.word(\"<" + type + "\");");
        }
        // An array or an object may be another type's too.
        Type lender = any(usable, Type::hasState);
        line("static final int[] table" + index + " = " + (lender != null && chance(6)
                ? member(lender, "table") : "{" + number() + ", " + number() + "}") + ";");
        line("static final Trace.Box box" + index + " = " + (lender != null && chance(6)
                ? member(lender, "box") : "new Trace.Box(" + number() + ")") + ";");
        if (type.hasList) {
            line("static final ArrayList<Integer> list" + index + " = new ArrayList<>();");
        }
        if (type.hasLambda) {
            String body = field(any(types, other -> other != type));
            line("static final IntSupplier later" + index + " = () -> " + body + ";");
        }
        if (type.hasCount()) {
            line("static int count" + index + " = " + (chance(3) ? read() : number()) + ";");
        }
        line("static final int value" + index + " = table" + index + ".length + "
                + (type.role == Role.READS || chance(3) ? read() : number()) + ";");
        String work = work(type) + (isNoisy ? "Trace.word(\"" + type + ">\");" : "");
        if (!work.isEmpty()) {
            block(type, "finish", work);
        }
    }

    /** What an initialiser does once its fields are set. */
    private String work(Type type) {
        String table = "table" + type.index;
        switch (type.role) {
            case PURE:
                return chance(2) ? "" : "for (int i = 0; i < 2; i++) " + table + "[i] *= i + 2;";
            case WRITES: return write();
            case CATCHES:
                return "try { " + table + "[0] = " + read() + "; } catch (Throwable t) { "
                        + table + "[1] = t instanceof NoClassDefFoundError ? -1 : -2; }";
            case THROWS: return (chance(2) ? write() : "") + failure();
            case MEDDLES:
                return "Trace.value(" + read() + "); " + (chance(2) ? write() : "")
                        + (chance(5) ? failure() : "");
            default: return "";
        }
    }

    private String failure() {
        if (chance(4)) {
            return "new Trace.Box(1 / Integer.signum(" + read() + " & 1));";
        }
        return "if (" + (chance(2) ? "true" : read() + " % 2 == 0") + ") throw new "
                + pick("IllegalStateException()", "RuntimeException(new Error())",
                        "AssertionError()", "ExceptionInInitializerError()") + ";";
    }

    /** An interface has no static blocks, so there a field's initialiser calls the statements. */
    private void block(Type type, String name, String statements) {
        if (type.kind == Kind.INTERFACE) {
            line("int " + name + type.index + " = " + name + "();");
            line("private static int " + name + "() { " + statements + " return 0; }");
        } else {
            line("static { " + statements + " }");
        }
    }

    private void methods(Type type) {
        // A method that uses no static must still initialise its type.
        String result = chance(2) ? "x + 1" : "x + " + (chance(2) ? field(type) : read());
        line("static int call" + type.index + "(int x) { return " + result + "; }");
        if (type.kind == Kind.INTERFACE) {
            line("int get();");
            if (type.hasDefault) {
                line("default int extra" + type.index + "() { return " + field(type) + "; }");
            }
        } else if (type.parent == null) {
            line("int weight;\n" + type + "(int x) { weight = x; }");
            String more = chance(2) ? "" : " + " + field(type);
            line("public int get() { return weight" + more + "; }");
        } else {
            line(type + "(int x) { super(x" + (chance(2) ? "" : " + " + field(type)) + "); }");
        }
    }

    private void driver(String name) {
        usable = types;
        line("static void step(int step) {\nswitch (step) {");
        int steps = 0;
        while (steps < STEPS) {
            // Changes come early, while there are still initialisers to see them.
            String step = steps < 3 && chance(2) ? write() : step();
            line("case " + steps++ + ": { " + step + " break; }");
        }
        for (Type type : types) {
            line("case " + steps++ + ": " + report(type) + " break;");
        }
        line("default:\n}\n}\nstatic void run() {");
        line("for (int step = 0; step < " + steps + "; step++) {");
        line("Trace.word(\"" + name + " step\"); Trace.value(step);");
        line("try { step(step); } catch (Throwable t) { Trace.caught(t); }");
        line("System.out.println();\n}\n}");
    }

    /** Statements that tempt a compiler to drop, move or merge the check for a first use. */
    private String step() {
        String use = "Trace.value(" + read() + ");";
        switch (random.nextInt(12)) {
            case 0: return "try { " + use + " } catch (Error e) { Trace.caught(e); } " + use;
            case 1: return "try { " + use + " } finally { Trace.word(\"finally\"); }";
            case 2:
                return "for (int i = 0; i < Opaque.of(" + random.nextInt(3) + "); i++) { "
                        + "Trace.value(i); " + use + " }";
            case 3:
                return "if (Opaque.of(" + random.nextInt(2) + ") == 0) " + use
                        + " Trace.word(\"then\"); " + use;
            case 4: return "int unused = " + read() + ";";
            case 5: // the use between two reads of a place may change it
                String place = place(any(types));
                return "int before = " + place + ", between = " + read() + ", after = " + place
                        + "; Trace.value(before); Trace.value(between); Trace.value(after);";
            case 6: return write();
            case 7: return passiveUse(any(types));
            case 8: return deferredUse(any(types));
            case 9: return enumUse(any(types, type -> type.kind == Kind.ENUM), use);
            default: return use;
        }
    }

    /** Names a type without initialising it. */
    private String passiveUse(Type type) {
        return pick("Trace.value(" + member(type, "CONSTANT") + ");",
                "Trace.word(" + type + ".class.getName());",
                "Trace.word(Opaque.ref(new " + type + "[2][1])[1].getClass().getName());",
                "Trace.value(Opaque.<Object>ref(\"\") instanceof " + type + " ? 1 : 0);",
                "Trace.value((" + type + ") Opaque.<Object>ref(null) == null ? 1 : 0);");
    }

    /** Makes a lambda or a method reference, and may call it. */
    private String deferredUse(Type type) {
        String made = " Trace.word(\"made\");";
        boolean isCalled = !chance(4);
        // How a failure in making a lambda is reported is left to the JVM.
        if (type.kind == Kind.INTERFACE && type.cannotFail()) {
            return type + " f = () -> " + read() + ";" + made
                    + (isCalled ? " Trace.value(f.get());" : "");
        }
        if (type.kind == Kind.CLASS && chance(3)) {
            return "IntFunction<" + type + "> f = " + type + "::new;" + made
                    + (isCalled ? " Trace.value(f.apply(1).get());" : "");
        }
        return "IntUnaryOperator f = " + pick(type + "::call" + type.index, "x -> x + " + read())
                + ";" + made + (isCalled ? " Trace.value(f.applyAsInt(1));" : "");
    }

    private String enumUse(Type type, String otherwise) {
        if (type == null) {
            return otherwise;
        }
        return pick("Trace.value(" + type + ".valueOf(\"B\").get());",
                "Trace.value(Enum.valueOf(" + type + ".class, \"B\").get());",
                "Trace.value(" + type + ".values().length);",
                "switch (Opaque.ref(" + type + "." + pick("A", "B", "C") + ")) { case B: "
                        + otherwise + " break; case C: Trace.word(\"C\"); break; default: }");
    }

    private String report(Type type) {
        String suffix = type.index + ");";
        String report = "Trace.word(\"" + type + ":\");";
        if (type.hasCount()) {
            report += " Trace.value(" + type + ".count" + suffix;
        }
        if (type.hasState()) {
            report += " Trace.value(" + type + ".value" + suffix;
            report += " Trace.state(" + type + ".table" + type.index + ", " + type + ".box" + suffix;
        }
        if (type.hasList) {
            report += " Trace.value(" + member(type, "list") + ".hashCode());";
        }
        if (type.kind == Kind.ENUM) {
            report += " Trace.value(" + type + ".B.weight);";
        }
        return report;
    }

    /** An int that uses a type, if one may be used. */
    private String read() {
        Type type = any(usable);
        if (type == null) {
            return number();
        }
        // `new` initialises before its argument is evaluated, and a call after.
        String argument = chance(3) ? field(any(usable)) : number();
        switch (random.nextInt(8)) {
            case 0:
                String owner = type.kind == Kind.INTERFACE ? type + ".call" + type.index
                        : member(type, "call");
                return owner + "(" + argument + ")";
            case 1:
            case 2:
                if (type.kind != Kind.CLASS) {
                    break;
                }
                Type extra = any(new ArrayList<>(type.lineage), it -> it.hasDefault);
                return "new " + type + "(" + argument + ")."
                        + (extra != null && chance(2) ? "extra" + extra.index : "get") + "()";
            case 3:
                if (type.hasLambda) {
                    return member(type, "later") + ".getAsInt()";
                }
                break;
            default:
        }
        return type.hasList && chance(3) ? member(type, "list") + ".size()" : field(type);
    }

    /** A statement that changes a type's state, if one may be used. */
    private String write() {
        Type type = any(usable, it -> it.hasCount() || it.hasState());
        if (type == null) {
            return "";
        }
        String value = chance(4) ? read() : number();
        if (type.hasList && chance(2)) {
            return member(type, "list") + ".add(" + value + ");";
        }
        return place(type) + pick(" = ", " += ") + value + ";";
    }

    private String field(Type type) {
        return type.hasState() && chance(3) ? member(type, "value") : place(type);
    }

    /** An int of the type's that can be assigned to, or its constant if it has none. */
    private String place(Type type) {
        if (!type.hasState()) {
            return member(type, type.hasCount() ? "count" : "CONSTANT");
        }
        if (type.hasCount() && chance(2)) {
            return member(type, "count");
        }
        if (type.kind == Kind.ENUM && chance(2)) {
            return type + ".B.weight";
        }
        return chance(2) ? member(type, "box") + ".content"
                : member(type, "table") + "[" + random.nextInt(2) + "]";
    }

    /** A static member, at times named through a subtype, which that does not initialise. */
    private String member(Type type, String name) {
        Type through = chance(3) ? any(types, other -> other.lineage.contains(type)) : type;
        return through + "." + name + type.index;
    }

    private String number() {
        return String.valueOf(1 + random.nextInt(999));
    }

    private boolean chance(int oneIn) {
        return random.nextInt(oneIn) == 0;
    }

    private Type any(List<Type> among) {
        return among.isEmpty() ? null : among.get(random.nextInt(among.size()));
    }

    private Type any(List<Type> among, Predicate<Type> isWanted) {
        return any(among.stream().filter(isWanted).collect(Collectors.toList()));
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private void line(String line) {
        text.append(line).append('\n');
    }
}
