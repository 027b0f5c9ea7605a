package hotcore;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jdk.vm.ci.meta.ExceptionHandler;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import org.graalvm.compiler.bytecode.BytecodeLookupSwitch;
import org.graalvm.compiler.bytecode.BytecodeStream;
import org.graalvm.compiler.bytecode.BytecodeSwitch;
import org.graalvm.compiler.bytecode.BytecodeTableSwitch;
import org.graalvm.compiler.bytecode.Bytecodes;

/** Finds methods that can never return in an image. To call one of the JDK's is to leave the subset. */
final class DeadEnds {
    private static final int DEPTH = 8;
    private static final Map<ResolvedJavaMethod, String> KNOWN = new HashMap<>();
    private static final Set<ResolvedJavaMethod> WARNED = new HashSet<>();

    private DeadEnds() {}

    /** The program's own call, or the failure that it amounts to. A library's method only earns a warning. */
    static Link checked(Link.Call call) {
        String reason = reason(call, 0);
        if (reason == null) {
            return call;
        }
        String message = Graal.nameOf(call.method) + " cannot run in an image: " + reason;
        if (!(Graal.holder(call.method).getClassLoader() instanceof ClassPath)) {
            return Link.Failure.outside(message);
        } else if (WARNED.add(call.method)) {
            System.err.println("warning: " + message);
        }
        return call;
    }

    /** What stops the method, and the frames that lead there. */
    private static String reason(ResolvedJavaMethod method, int depth) {
        if (!KNOWN.containsKey(method) && depth < DEPTH && !Graal.isOwn(method) && method.hasBytecodes()
                && !Bindings.isSupplied(method) && !BuildNatives.isOnHost(method)) {
            KNOWN.put(method, null);
            KNOWN.put(method, search(Linker.of(method), depth));
        }
        return KNOWN.get(method);
    }

    private static String search(Linker linker, int depth) {
        BytecodeStream stream = new BytecodeStream(linker.code);
        Deque<Integer> pending = new ArrayDeque<>(List.of(0));
        BitSet seen = new BitSet();
        String first = null;
        while (!pending.isEmpty()) {
            int bci = pending.pop();
            if (seen.get(bci)) {
                continue;
            }
            seen.set(bci);
            stream.setBCI(bci);
            if (isReturn(stream.currentBC())) {
                return null;
            }
            String reason = Linker.isLinked(stream.currentBC()) ? reason(linker.at(bci), depth) : null;
            if (reason == null) {
                addSuccessors(stream, pending);
                continue;
            }
            first = first != null ? first : reason + Trail.line(linker.method, bci);
            for (ExceptionHandler handler : linker.method.getExceptionHandlers()) {
                if (handler.getStartBCI() <= bci && bci < handler.getEndBCI() && catchesErrors(handler)) {
                    pending.push(handler.getHandlerBCI());
                }
            }
        }
        return isMeantToReturn(stream) ? first : null;
    }

    private static String reason(Link link, int depth) {
        if (link instanceof Link.Call && !((Link.Call) link).isVirtual) {
            return reason(((Link.Call) link).method, depth + 1);
        }
        return link instanceof Link.Failure ? ((Link.Failure) link).message : null;
    }

    private static boolean catchesErrors(ExceptionHandler handler) {
        return handler.isCatchAll() || !handler.getCatchType().getName().endsWith("Exception;");
    }

    private static void addSuccessors(BytecodeStream stream, Deque<Integer> pending) {
        int opcode = stream.currentBC();
        if (opcode == Bytecodes.TABLESWITCH || opcode == Bytecodes.LOOKUPSWITCH) {
            BytecodeSwitch cases = opcode == Bytecodes.TABLESWITCH
                    ? new BytecodeTableSwitch(stream, stream.currentBCI())
                    : new BytecodeLookupSwitch(stream, stream.currentBCI());
            for (int index = 0; index < cases.numberOfCases(); index++) {
                pending.push(cases.targetAt(index));
            }
            pending.push(cases.defaultTarget());
        } else if (Bytecodes.isBranch(opcode)) {
            pending.push(stream.readBranchDest());
        }
        if (!Bytecodes.isStop(opcode) || opcode == Bytecodes.JSR) {
            pending.push(stream.nextBCI());
        }
    }

    private static boolean isMeantToReturn(BytecodeStream stream) {
        stream.setBCI(0);
        while (stream.currentBC() != Bytecodes.END && !isReturn(stream.currentBC())) {
            stream.next();
        }
        return stream.currentBC() != Bytecodes.END;
    }

    private static boolean isReturn(int opcode) {
        return opcode >= Bytecodes.IRETURN && opcode <= Bytecodes.RETURN;
    }
}
