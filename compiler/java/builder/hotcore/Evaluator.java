package hotcore;

import static org.graalvm.compiler.bytecode.Bytecodes.*;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import jdk.vm.ci.meta.JavaConstant;
import jdk.vm.ci.meta.JavaKind;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import org.graalvm.compiler.bytecode.BytecodeLookupSwitch;
import org.graalvm.compiler.bytecode.BytecodeStream;
import org.graalvm.compiler.bytecode.BytecodeSwitch;
import org.graalvm.compiler.bytecode.BytecodeTableSwitch;

/**
 * Interprets a class initialiser's bytecode on the image's heap. It has no exceptions: where a JVM would
 * throw one, the initialiser is left for the target.
 */
final class Evaluator {
    private static final int MOST_STEPS = 30_000_000;
    private static final int STACK_SLOTS = 1 << 14;
    private static final int MOST_CALLS = 2000;

    /** What is worked out once about a method that is called. */
    private static final class Callee {
        final ResolvedJavaMethod method;
        final int argumentSlots;
        final int resultSlots;
        /** Null if {@link BuildNatives} runs it. */
        final Linker linker;

        Callee(ResolvedJavaMethod method) {
            this.method = method;
            argumentSlots = slotsOf(method.getSignature().toParameterKinds(!method.isStatic()));
            resultSlots = method.getSignature().getReturnKind().getSlotCount();
            linker = BuildNatives.has(method) ? null : Linker.of(method);
        }
    }

    private static final Map<ResolvedJavaMethod, Callee> CALLEES = new HashMap<>();
    /** Each slot has both parts. No two evaluations are ever under way together. */
    private static final long[] BITS = new long[STACK_SLOTS];
    private static final ImageObject[] REFERENCES = new ImageObject[STACK_SLOTS];

    private final BuildHeap heap;
    private int top;
    private int steps;
    private int depth;

    Evaluator(Isolation isolation) {
        heap = new BuildHeap(isolation);
    }

    void run(ResolvedJavaMethod initialiser) {
        call(callee(initialiser), heap.subject());
    }

    private static Callee callee(ResolvedJavaMethod method) {
        return CALLEES.computeIfAbsent(method, Callee::new);
    }

    /** Replaces the arguments on the stack with the result. */
    private void call(Callee callee, Class<?> caller) {
        int base = top - callee.argumentSlots;
        if (callee.linker == null || Variables.isAccess(callee.method) && BITS[base + 2] < 0) {
            JavaConstant result = new BuildNatives(heap, caller, Arrays.copyOfRange(BITS, base, top),
                    Arrays.copyOfRange(REFERENCES, base, top)).run(callee.method);
            top = base;
            push(ImageObject.bitsOf(result), ImageObject.of(result), callee.resultSlots);
            return;
        }
        top = base + callee.method.getMaxLocals();
        if (++depth > MOST_CALLS || top + callee.method.getMaxStackSize() + 2 > STACK_SLOTS) {
            throw new Isolation.Abandoned("its calls go too deep");
        }
        execute(callee.linker, base);
        depth--;
        move(top - callee.resultSlots, base, callee.resultSlots);
        top = base + callee.resultSlots;
    }

    private void execute(Linker linker, int base) {
        BytecodeStream stream = new BytecodeStream(linker.code);
        for (int next = 0; ; stream.setBCI(next)) {
            int opcode = stream.currentBC();
            next = stream.nextBCI();
            if (++steps > MOST_STEPS) {
                throw new Isolation.Abandoned("it takes too long");
            } else if (Linker.isLinked(opcode)) {
                follow(linker.at(stream.currentBCI()), stream, Graal.holder(linker.method));
            } else if (opcode == NOP) {
                continue;
            } else if (opcode <= SIPUSH) {
                push(Arithmetic.literal(stream));
            } else if (opcode <= ALOAD_3 || opcode >= ISTORE && opcode <= ASTORE_3) {
                moveLocal(opcode, stream, base);
            } else if (opcode <= SASTORE) {
                accessElement(opcode);
            } else if (opcode <= SWAP) {
                shuffle(opcode);
            } else if (opcode == IINC) {
                int local = base + stream.readLocalIndex();
                BITS[local] = (int) (BITS[local] + stream.readIncrement());
            } else if (opcode <= DCMPG) {
                int first = top - Arithmetic.inputSlots(opcode);
                BITS[first] = Arithmetic.apply(opcode, BITS[first], BITS[first + Arithmetic.operandSlots(opcode)]);
                top += stackEffectOf(opcode);
            } else if (opcode >= IRETURN && opcode <= RETURN) {
                return;
            } else if (opcode == NEWARRAY) {
                push(0, heap.newArray(linker.arrayAt(stream), BITS[--top]), 1);
            } else if (opcode == ARRAYLENGTH) {
                push(BuildHeap.nonNull(REFERENCES[--top]).length(), null, 1);
            } else if (opcode == MONITORENTER || opcode == MONITOREXIT) {
                BuildHeap.nonNull(REFERENCES[--top]);
            } else {
                next = branch(opcode, stream);
            }
        }
    }

    /** Loads and stores both come as five with an operand, and then four for each of those five types. */
    private void moveLocal(int opcode, BytecodeStream stream, int base) {
        int form = opcode - (opcode < ISTORE ? ILOAD : ISTORE);
        int type = form < 5 ? form : (form - 5) / 4;
        int local = base + (form < 5 ? stream.readLocalIndex() : (form - 5) % 4);
        int slots = 1 + type % 2;
        if (opcode < ISTORE) {
            push(BITS[local], REFERENCES[local], slots);
        } else {
            top -= slots;
            move(top, local, 1);
        }
    }

    private void accessElement(int opcode) {
        boolean isStore = opcode >= IASTORE;
        int slots = opcode == LALOAD || opcode == DALOAD || opcode == LASTORE || opcode == DASTORE ? 2 : 1;
        top -= 2 + (isStore ? slots : 0);
        ImageObject array = BuildHeap.nonNull(REFERENCES[top]);
        int index = (int) BITS[top + 1];
        if (isStore) {
            heap.storeElement(array, index, BITS[top + 2], REFERENCES[top + 2]);
        } else {
            heap.allowElementLoad(array, index);
            push(opcode == AALOAD ? 0 : array.bits(index), opcode == AALOAD ? array.references[index] : null, slots);
        }
    }

    private void shuffle(int opcode) {
        if (opcode == POP || opcode == POP2) {
            top -= opcode == POP ? 1 : 2;
            return;
        }
        // A swap is dup_x1 and pop.
        int form = (opcode == SWAP ? DUP_X1 : opcode) - DUP;
        int slots = 1 + form / 3;
        int below = top - slots - form % 3;
        move(below, below + slots, top - below);
        move(top, below, slots);
        top += opcode == SWAP ? 0 : slots;
    }

    /** Returns where to go on. */
    private int branch(int opcode, BytecodeStream stream) {
        if (opcode == GOTO || opcode == GOTO_W) {
            return stream.readBranchDest();
        } else if (opcode == TABLESWITCH || opcode == LOOKUPSWITCH) {
            BytecodeSwitch cases = opcode == TABLESWITCH ? new BytecodeTableSwitch(stream, stream.currentBCI())
                    : new BytecodeLookupSwitch(stream, stream.currentBCI());
            long key = BITS[--top];
            for (int index = 0; index < cases.numberOfCases(); index++) {
                if (cases.keyAt(index) == key) {
                    return cases.targetAt(index);
                }
            }
            return cases.defaultTarget();
        }
        boolean isTaken;
        top += stackEffectOf(opcode);
        if (opcode >= IFEQ && opcode <= IF_ICMPLE) {
            int order = Long.compare(BITS[top], opcode >= IF_ICMPEQ ? BITS[top + 1] : 0);
            int test = (opcode - IFEQ) % 6;
            // They come in pairs, each with its negation: equal, less, greater.
            isTaken = (test < 2 ? order == 0 : test < 4 ? order < 0 : order > 0) == (test % 2 == 0);
        } else if (opcode == IF_ACMPEQ || opcode == IF_ACMPNE) {
            isTaken = (REFERENCES[top] == REFERENCES[top + 1]) == (opcode == IF_ACMPEQ);
        } else if (opcode == IFNULL || opcode == IFNONNULL) {
            isTaken = (REFERENCES[top] == null) == (opcode == IFNULL);
        } else {
            throw new Isolation.Abandoned("it runs " + nameOf(opcode));
        }
        return isTaken ? stream.readBranchDest() : stream.nextBCI();
    }

    private void follow(Link link, BytecodeStream stream, Class<?> caller) {
        if (link.initialises != null) {
            heap.initialise(link.initialises);
        }
        if (link instanceof Link.Call) {
            call((Link.Call) link, caller);
        } else if (link instanceof Link.Access) {
            access((Link.Access) link);
        } else if (link instanceof Link.Constant) {
            push(((Link.Constant) link).value);
        } else if (link instanceof Link.Type) {
            useType(((Link.Type) link).type, stream, caller);
        } else if (link instanceof Link.HandleCall) {
            callHandle((Link.HandleCall) link, caller);
        } else {
            throw new Isolation.Abandoned(((Link.Failure) link).message);
        }
    }

    private void call(Link.Call link, Class<?> caller) {
        Callee callee = link.isVirtual ? null : callee(link.method);
        if (link.hasReceiver) {
            int slots = callee != null ? callee.argumentSlots
                    : slotsOf(link.method.getSignature().toParameterKinds(true));
            ImageObject receiver = BuildHeap.nonNull(REFERENCES[top - slots]);
            callee = callee != null ? callee : callee(Hierarchy.target(receiver.type, link.method));
        }
        call(callee, caller);
    }

    private void callHandle(Link.HandleCall link, Class<?> caller) {
        int base = top - slotsOf(link.signature.toParameterKinds(true));
        ResolvedJavaMethod target = Variables.accessor(BuildHeap.nonNull(REFERENCES[base]).type, link);
        if (target == null) {
            throw new Isolation.Abandoned("it converts the values of a VarHandle");
        }
        call(callee(target), caller);
        top = base + link.signature.getReturnKind().getSlotCount();
    }

    private static int slotsOf(JavaKind[] kinds) {
        int slots = 0;
        for (JavaKind kind : kinds) {
            slots += kind.getSlotCount();
        }
        return slots;
    }

    private void access(Link.Access link) {
        ImageField field = link.field;
        int value = top -= link.isStore ? field.kind.getSlotCount() : 0;
        ImageObject object = field.isStatic() ? field.cell() : BuildHeap.nonNull(REFERENCES[--top]);
        if (link.isStore) {
            heap.store(object, field, BITS[value], REFERENCES[value]);
        } else {
            JavaConstant loaded = heap.load(object, field);
            push(ImageObject.bitsOf(loaded), ImageObject.of(loaded), field.kind.getSlotCount());
        }
    }

    private void useType(Class<?> type, BytecodeStream stream, Class<?> caller) {
        int opcode = stream.currentBC();
        if (opcode == NEW) {
            push(0, heap.newInstance(type, caller), 1);
        } else if (opcode == ANEWARRAY) {
            push(0, heap.newArray(BuildHeap.arrayOf(type), BITS[--top]), 1);
        } else if (opcode == MULTIANEWARRAY) {
            int end = top;
            top -= stream.readUByte(stream.currentBCI() + 3);
            push(0, heap.newArrays(type, Arrays.copyOfRange(BITS, top, end), 0), 1);
        } else {
            ImageObject object = REFERENCES[top - 1];
            boolean isInstance = object != null && type.isAssignableFrom(object.type);
            if (opcode == INSTANCEOF) {
                BITS[top - 1] = isInstance ? 1 : 0;
            } else if (object != null && !isInstance) {
                throw new Isolation.Abandoned("a cast fails");
            }
        }
    }

    private void push(JavaConstant value) {
        push(ImageObject.bitsOf(value), ImageObject.of(value), value.getJavaKind().getSlotCount());
    }

    private void push(long bits, ImageObject reference, int slots) {
        BITS[top] = bits;
        REFERENCES[top] = reference;
        top += slots;
    }

    private static void move(int from, int to, int slots) {
        System.arraycopy(BITS, from, BITS, to, slots);
        System.arraycopy(REFERENCES, from, REFERENCES, to, slots);
    }
}
