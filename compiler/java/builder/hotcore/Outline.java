package hotcore;

import java.util.HashMap;
import java.util.Map;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import org.graalvm.compiler.bytecode.BytecodeStream;
import org.graalvm.compiler.bytecode.Bytecodes;

/** What the {@link Inliner} knows of a method's code before it is parsed. */
final class Outline {
    private static final Map<ResolvedJavaMethod, Outline> ALL = new HashMap<>();

    /** The bytes of its code, with those of the program's methods that it alone calls, which are inlined into it. */
    int bytes;
    /** Whether any of those has a loop. */
    boolean hasLoop;
    boolean callsItself;
    /** Whether it has no call, allocation or checked store. Under a handler each of those is a call. */
    boolean isLeaf = true;

    private Outline() {}

    static Outline of(ResolvedJavaMethod method) {
        Outline outline = ALL.get(method);
        if (outline == null) {
            outline = new Outline();
            ALL.put(method, outline);
            outline.read(method);
        }
        return outline;
    }

    private void read(ResolvedJavaMethod method) {
        Linker linker = Linker.of(method);
        bytes = linker.code.length;
        for (BytecodeStream at = new BytecodeStream(linker.code); at.currentBC() != Bytecodes.END; at.next()) {
            int opcode = at.currentBC();
            hasLoop |= Bytecodes.isBranch(opcode) && at.readBranchDest() <= at.currentBCI();
            isLeaf &= (opcode < Bytecodes.INVOKEVIRTUAL || opcode > Bytecodes.ANEWARRAY)
                    && opcode != Bytecodes.MULTIANEWARRAY && opcode != Bytecodes.AASTORE;
            Link link = Bytecodes.isInvoke(opcode) && opcode != Bytecodes.INVOKEDYNAMIC && Graal.isOwn(method)
                    ? linker.at(at.currentBCI()) : null;
            if (link instanceof Link.Call && !((Link.Call) link).isVirtual) {
                addCall(method, ((Link.Call) link).method);
            }
        }
    }

    private void addCall(ResolvedJavaMethod method, ResolvedJavaMethod target) {
        if (target.equals(method)) {
            callsItself = true;
        } else if (Graal.isOwn(target) && target.hasBytecodes() && CallCounts.of(target) == 1) {
            Outline part = of(target);
            bytes += part.bytes;
            hasLoop |= part.hasLoop;
        }
    }
}
