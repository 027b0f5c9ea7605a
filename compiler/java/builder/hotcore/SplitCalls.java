package hotcore;

import jdk.vm.ci.meta.ResolvedJavaMethod;
import org.graalvm.compiler.nodes.CallTargetNode.InvokeKind;
import org.graalvm.compiler.nodes.ConstantNode;
import org.graalvm.compiler.nodes.ValueNode;
import org.graalvm.compiler.nodes.graphbuilderconf.GraphBuilderContext;

/** Finds the calls of {@code String.split} whose pattern is plain text. */
final class SplitCalls {
    private static final String SPECIAL = ".$|()[{^?*+\\";

    private SplitCalls() {}

    /** Puts {@link Splitter#split} in place of a call that it can serve. Returns whether this was one. */
    static boolean redirect(GraphBuilderContext parser, ResolvedJavaMethod target, ValueNode[] arguments) {
        if (!target.format("%H.%n").equals("java.lang.String.split") || !arguments[1].isConstant()
                || arguments[1].isNullConstant() || literal(arguments[1]) == null) {
            return false;
        }
        ValueNode separator = Graal.constant(literal(arguments[1]), parser.getGraph());
        ValueNode limit = arguments.length > 2 ? arguments[2] : ConstantNode.forInt(0, parser.getGraph());
        parser.handleReplacedInvoke(InvokeKind.Static, Graal.method(Splitter.class, "split"),
                new ValueNode[] {arguments[0], separator, limit}, false);
        return true;
    }

    /** The one text that a constant pattern matches, if it has only plain characters and escaped punctuation. */
    private static String literal(ValueNode constant) {
        String pattern = (String) Graal.object((ConstantNode) constant);
        StringBuilder text = new StringBuilder();
        for (int at = 0; at < pattern.length(); at++) {
            boolean isEscaped = pattern.charAt(at) == '\\' && at + 1 < pattern.length();
            char next = pattern.charAt(isEscaped ? ++at : at);
            if ((isEscaped ? Character.isLetterOrDigit(next) : SPECIAL.indexOf(next) >= 0)
                    || Character.isSurrogate(next)) {
                return null;
            }
            text.append(next);
        }
        return pattern.isEmpty() ? null : text.toString().intern();
    }
}
