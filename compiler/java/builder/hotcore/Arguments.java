package hotcore;

import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UnknownFormatConversionException;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import org.graalvm.compiler.nodes.ConstantNode;
import org.graalvm.compiler.nodes.ValueNode;

/** Finds the constant arguments for which a substitution would only throw. */
final class Arguments {
    private static final Set<String> FORMATTERS = Set.of("java.lang.String.format", "java.io.PrintStream.format",
            "java.io.PrintStream.printf", "java.io.PrintWriter.format", "java.io.PrintWriter.printf");
    private static final Set<String> CODERS = Set.of("java.lang.String.getBytes", "java.lang.String.<init>");
    private static final Set<String> CASERS = Set.of("java.lang.String.toLowerCase", "java.lang.String.toUpperCase");

    private Arguments() {}

    /** Why this call is refused, or null if it is not. */
    static String objection(ResolvedJavaMethod target, ValueNode[] arguments) {
        String name = target.format("%H.%n");
        for (int at = target.hasReceiver() ? 1 : 0; at < arguments.length; at++) {
            Object value = arguments[at].isConstant() ? Graal.object((ConstantNode) arguments[at]) : null;
            // Only the last of several arguments of a constructor names a charset.
            boolean namesCharset = name.equals("java.nio.charset.Charset.forName")
                    || CODERS.contains(name) && (at > 1 || !target.isConstructor());
            String lack = FORMATTERS.contains(name) ? ofFormat(value) : namesCharset ? ofCharset(value)
                    : CASERS.contains(name) ? ofCasing(value) : null;
            if (lack != null) {
                return lack + " is outside the subset";
            }
        }
        return null;
    }

    private static String ofFormat(Object value) {
        if (value instanceof Locale) {
            return Format.serves((Locale) value) ? null : "formatting in the locale " + value;
        }
        try {
            Specifier.parse(value instanceof String ? (String) value : "");
            return null;
        } catch (UnknownFormatConversionException unknown) {
            return "aAtT".contains(unknown.getConversion()) ? "the conversion %" + unknown.getConversion() : null;
        } catch (IllegalArgumentException thrownByTheJvmToo) {
            return null;
        }
    }

    private static String ofCharset(Object value) {
        boolean isNamed = value instanceof String || value instanceof Charset;
        return isNamed && Charsets.named(value.toString()) == null ? "the charset " + value : null;
    }

    private static String ofCasing(Object value) {
        return value instanceof Locale && List.of("tr", "az", "lt").contains(((Locale) value).getLanguage())
                ? "casing in the locale " + value : null;
    }
}
