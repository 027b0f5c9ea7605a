package hotcore;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import jdk.vm.ci.meta.ResolvedJavaType;
import org.graalvm.compiler.nodes.ValueNode;

/** Finds the commonest charsets during the build, where a call gives a constant name. That saves all the others. */
final class ConstantCharsets {
    /** By name, the fields of {@code StandardCharsets}. */
    private static final Map<String, String> FIELDS =
            Map.of("UTF-8", "UTF_8", "UTF8", "UTF_8", "ISO-8859-1", "ISO_8859_1", "US-ASCII", "US_ASCII");

    private ConstantCharsets() {}

    /** Puts a constant or another call in place of this one. Returns whether it did. */
    static boolean expand(Parser parser, ResolvedJavaMethod target, ValueNode[] arguments) {
        ImageObject last = arguments.length == 0 ? null : Graal.object(arguments[arguments.length - 1]);
        String field = last == null || last.type != String.class || !takesName(target, arguments.length) ? null
                : FIELDS.get(Literals.text(last).toUpperCase(Locale.ROOT));
        if (field == null || !Initialisers.isDone(StandardCharsets.class)) {
            return false;
        }
        ValueNode charset = parser.constant(ImageField.named(StandardCharsets.class, field).read(null));
        if (target.isStatic()) {
            parser.push(charset.getStackKind(), charset);
            return true;
        }
        ValueNode[] changed = arguments.clone();
        changed[changed.length - 1] = charset;
        parser.call(Link.Call.direct(withCharset(target)), changed);
        return true;
    }

    private static boolean takesName(ResolvedJavaMethod target, int arguments) {
        switch (Graal.nameOf(target)) {
            case "java.lang.String.<init>": return arguments > 2;
            case "java.lang.String.getBytes": return arguments > 1;
            case "java.io.InputStreamReader.<init>":
            case "java.io.OutputStreamWriter.<init>":
            case "java.nio.charset.Charset.forName": return true;
            default: return false;
        }
    }

    private static ResolvedJavaMethod withCharset(ResolvedJavaMethod target) {
        String descriptor = target.getSignature().toMethodDescriptor()
                .replace("Ljava/lang/String;)", Graal.type(Charset.class).getName() + ")");
        ResolvedJavaType holder = target.getDeclaringClass();
        return Arrays.stream(target.isConstructor() ? holder.getDeclaredConstructors() : holder.getDeclaredMethods())
                .filter(it -> it.getName().equals(target.getName())
                        && it.getSignature().toMethodDescriptor().equals(descriptor)).findAny().orElseThrow();
    }
}
