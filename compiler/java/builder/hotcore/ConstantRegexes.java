package hotcore;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import jdk.internal.org.objectweb.asm.Opcodes;
import jdk.internal.org.objectweb.asm.Type;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import org.graalvm.compiler.nodes.ValueNode;

/** Compiles the constant regular expressions of {@code String}'s methods, and notes what the others may need. */
final class ConstantRegexes {
    private static final Set<String> OF_STRING = Set.of("matches", "replaceAll", "replaceFirst", "split");
    /** {@code String.split} needs no pattern for one plain or escaped character. */
    private static final Pattern ONE_CHARACTER = Pattern.compile("[ -~\\s&&[^.$|()\\[{^?*+\\\\]]|\\\\\\p{Punct}");
    private static final Class<?> HOLDER = RegexSubstitutions.Compiled.class;
    private static final Map<String, ImageObject> PATTERNS = new HashMap<>();

    /** Whether a method of {@code String} may compile an expression on the target. */
    static boolean isCompilerNeeded;
    /** Whether the program or a library passes an expression that is no constant. */
    static boolean hasUnknownRegex;
    /** Whether it may pass the flag {@code CANON_EQ}. */
    static boolean mayBeCanonical;

    private ConstantRegexes() {}

    /** Puts another call in place of this one. Returns whether it did. */
    static boolean expand(Parser parser, ResolvedJavaMethod target, ValueNode[] arguments) {
        Class<?> holder = Graal.holder(target);
        String name = target.getName();
        boolean isOutside = OptionalParts.isOutsideJdk(parser.getMethod());
        if (holder == Pattern.class && isOutside && (name.equals("compile") || name.equals("matches"))) {
            hasUnknownRegex |= !arguments[0].isConstant();
            mayBeCanonical |= name.equals("compile") && arguments.length > 1
                    && (!arguments[1].isConstant() || (arguments[1].asJavaConstant().asInt() & Pattern.CANON_EQ) != 0);
        }
        if (holder != String.class || !OF_STRING.contains(name) || Graal.holder(parser.getMethod()) == String.class) {
            return false;
        }
        String regex = Graal.object(arguments[1]) == null ? null : Literals.text(Graal.object(arguments[1]));
        if (regex != null && name.equals("split") && ONE_CHARACTER.matcher(regex).matches()) {
            return false;
        }
        ImageObject pattern = regex == null ? null : PATTERNS.computeIfAbsent(regex, ConstantRegexes::compile);
        if (pattern == null) {
            isCompilerNeeded = true;
            hasUnknownRegex |= isOutside;
            return false;
        }
        ValueNode[] changed = arguments.clone();
        changed[1] = parser.constant(pattern);
        parser.call(new Link.Call(withPattern(name, arguments.length), false, true), changed);
        return true;
    }

    private static ResolvedJavaMethod withPattern(String name, int parameters) {
        return Arrays.stream(Hierarchy.link(RegexSubstitutions.class).getDeclaredMethods())
                .filter(it -> it.getName().equals(name) && it.getSignature().getParameterCount(false) == parameters)
                .findAny().orElseThrow();
    }

    /** Null if that must happen on the target, as when it throws. */
    private static ImageObject compile(String regex) {
        Type pattern = Type.getType(Pattern.class);
        ResolvedJavaMethod compiler = Generated.method("compile", "()V", code -> {
            code.visitLdcInsn(regex);
            code.visitMethodInsn(Opcodes.INVOKESTATIC, pattern.getInternalName(), "compile",
                    Type.getMethodDescriptor(pattern, Type.getType(String.class)), false);
            code.visitFieldInsn(Opcodes.PUTSTATIC, Type.getInternalName(HOLDER), "last", pattern.getDescriptor());
            code.visitInsn(Opcodes.RETURN);
        });
        return Initialisers.attempt(HOLDER, compiler) != null ? null
                : ImageObject.of(ImageField.named(HOLDER, "last").read(null));
    }
}
