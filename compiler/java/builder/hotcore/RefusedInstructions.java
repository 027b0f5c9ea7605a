package hotcore;

import jdk.internal.org.objectweb.asm.Opcodes;
import jdk.internal.org.objectweb.asm.Type;
import jdk.internal.org.objectweb.asm.tree.AbstractInsnNode;
import jdk.internal.org.objectweb.asm.tree.FieldInsnNode;
import jdk.internal.org.objectweb.asm.tree.InvokeDynamicInsnNode;
import jdk.internal.org.objectweb.asm.tree.MethodInsnNode;
import jdk.vm.ci.meta.JavaKind;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import org.graalvm.compiler.nodes.ValueNode;

/** Lets the parser go on past an instruction for which the program is refused, so that one report has them all. */
final class RefusedInstructions {
    private static final ResolvedJavaMethod RAISE = Graal.method(Failures.class, "raise");

    private RefusedInstructions() {}

    /** Throws in a call that seems to return, and leaves the stack as the instruction would. Returns whether it did. */
    static boolean passOver(Parser parser, Link.Failure failure) {
        // The class of a method reference has no file, and nothing follows its call.
        if (!Report.refuses(parser.getMethod()) || Generated.is(Graal.holder(parser.getMethod()))) {
            return false;
        }
        AbstractInsnNode instruction = ClassFiles.instruction(parser.getMethod(), parser.bci());
        Type effect = effectOf(instruction);
        if (effect == null) {
            return false;
        }
        int opcode = instruction.getOpcode();
        boolean hasReceiver = opcode >= Opcodes.GETFIELD && opcode <= Opcodes.INVOKEINTERFACE
                && opcode != Opcodes.INVOKESTATIC;
        parser.getFrameStateBuilder().popArguments(effect.getArgumentTypes().length + (hasReceiver ? 1 : 0));
        parser.call(Link.Call.direct(RAISE), new ValueNode[] {parser.error(failure)});
        JavaKind result = JavaKind.fromTypeString(effect.getReturnType().getDescriptor()).getStackKind();
        if (result != JavaKind.Void) {
            parser.access(null, ImageField.named(Failures.class, "unknown" + result.name()), null);
        }
        return true;
    }

    /** What the instruction takes besides a receiver, and gives, as a method's type. Null for a constant. */
    private static Type effectOf(AbstractInsnNode instruction) {
        switch (instruction.getOpcode()) {
            case Opcodes.LDC: return null;
            case Opcodes.NEW: return Type.getMethodType(Type.getType(Object.class));
            case Opcodes.GETSTATIC:
            case Opcodes.GETFIELD: return Type.getMethodType("()" + ((FieldInsnNode) instruction).desc);
            case Opcodes.PUTSTATIC:
            case Opcodes.PUTFIELD: return Type.getMethodType("(" + ((FieldInsnNode) instruction).desc + ")V");
            case Opcodes.INVOKEDYNAMIC: return Type.getMethodType(((InvokeDynamicInsnNode) instruction).desc);
            default: return Type.getMethodType(((MethodInsnNode) instruction).desc);
        }
    }
}
