package hotcore;

import java.lang.reflect.Array;
import jdk.vm.ci.meta.JavaKind;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import org.graalvm.compiler.core.common.type.TypeReference;
import org.graalvm.compiler.nodes.LogicNode;
import org.graalvm.compiler.nodes.NodeView;
import org.graalvm.compiler.nodes.ValueNode;
import org.graalvm.compiler.nodes.calc.AbsNode;
import org.graalvm.compiler.nodes.calc.ConditionalNode;
import org.graalvm.compiler.nodes.calc.ReinterpretNode;
import org.graalvm.compiler.nodes.calc.SqrtNode;
import org.graalvm.compiler.nodes.java.InstanceOfNode;

/** The calls that become nodes: those of {@link Intrinsics}, and some whose arguments are constants. */
final class Expansions {
    private Expansions() {}

    /** Puts nodes in place of a call. Returns whether it did. */
    static boolean expand(Parser parser, ResolvedJavaMethod target, ValueNode[] arguments) {
        Class<?> holder = Graal.holder(target);
        if (Variables.isAccess(target)) {
            return accessField(parser, target, arguments);
        } else if (ConstantRegexes.expand(parser, target, arguments) || Resources.expand(parser, target, arguments)
                || ConstantCharsets.expand(parser, target, arguments) || Updaters.expand(parser, target, arguments)) {
            return true;
        } else if (BuildNatives.isOnHost(target)) {
            parser.fail(onlyDuringBuild(target));
            return true;
        } else if (holder == Array.class) {
            return newArray(parser, target, arguments);
        } else if (holder != Intrinsics.class && holder != Class.class && holder != Machine.class
                && holder != UnsafeSubstitutions.class) {
            return false;
        }
        JavaKind result = target.getSignature().getReturnKind();
        Class<?> type = arguments.length == 0 ? null : mirrored(arguments[holder == UnsafeSubstitutions.class
                ? arguments.length - 1 : 0]);
        switch (target.getName()) {
            case "sqrt":
                parser.addPush(result, SqrtNode.create(arguments[0], NodeView.DEFAULT));
                return true;
            case "abs":
                parser.addPush(result, new AbsNode(arguments[0]));
                return true;
            case "bits":
            case "fromBits":
                parser.addPush(result, ReinterpretNode.create(result, arguments[0], NodeView.DEFAULT));
                return true;
            case "isInstance":
                if (type != null && !type.isPrimitive()) {
                    LogicNode test =
                            InstanceOfNode.create(TypeReference.createTrusted(null, Graal.type(type)), arguments[1]);
                    parser.addPush(result, ConditionalNode.create(parser.append(test), NodeView.DEFAULT));
                }
                return type != null && !type.isPrimitive();
            case "newInstance":
            case "initialise":
            case "ensureClassInitialized":
                if (type == null) {
                    parser.fail(Link.Failure.outside("initialising a class that is no constant is outside the subset"));
                    return true;
                }
                parser.initialise(type);
                if (result.isObject()) {
                    parser.newInstance(type);
                }
                return true;
            default:
                if (holder == Intrinsics.class) {
                    parser.fail(onlyDuringBuild(target));
                }
                return holder == Intrinsics.class;
        }
    }

    private static boolean newArray(Parser parser, ResolvedJavaMethod target, ValueNode[] arguments) {
        Class<?> element = target.getName().equals("newArray") ? mirrored(arguments[0]) : null;
        boolean isKnown = element != null && element != void.class;
        if (isKnown) {
            parser.newArray(Graal.type(element), arguments[1]);
        }
        return isKnown;
    }

    private static Class<?> mirrored(ValueNode node) {
        return Graal.object(node) == null ? null : Graal.object(node).mirrored;
    }

    private static Link.Failure onlyDuringBuild(ResolvedJavaMethod target) {
        return Link.Failure.outside(Graal.nameOf(target) + " works only in an initialiser that runs during the build");
    }

    /** The arguments are an {@code Unsafe}, an object, an offset, and any value to store. */
    private static boolean accessField(Parser parser, ResolvedJavaMethod target, ValueNode[] arguments) {
        ImageField field = arguments[2].isConstant()
                ? Variables.fieldAt(arguments[2].asJavaConstant().asLong(), target) : null;
        if (field != null) {
            parser.access(arguments[1], field, arguments.length > 3 ? arguments[3] : null);
        }
        return field != null;
    }
}
