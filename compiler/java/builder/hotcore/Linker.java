package hotcore;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.VarHandle;
import java.util.HashMap;
import java.util.Map;
import jdk.internal.org.objectweb.asm.tree.MethodInsnNode;
import jdk.vm.ci.common.JVMCIError;
import jdk.vm.ci.hotspot.HotSpotConstantPool;
import jdk.vm.ci.meta.JavaConstant;
import jdk.vm.ci.meta.JavaField;
import jdk.vm.ci.meta.JavaMethod;
import jdk.vm.ci.meta.JavaType;
import jdk.vm.ci.meta.ResolvedJavaField;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import jdk.vm.ci.meta.ResolvedJavaType;
import org.graalvm.compiler.bytecode.BytecodeStream;
import org.graalvm.compiler.bytecode.Bytecodes;

/**
 * A method's code, with the {@link Link} of each instruction. The parser and the evaluator both go by
 * these, so an initialiser does the same during a build as it would on the target.
 */
final class Linker {
    private static final Map<ResolvedJavaMethod, Linker> ALL = new HashMap<>();
    /** By the operand of {@code newarray}. */
    private static final Class<?>[] ARRAYS = {boolean[].class, char[].class, float[].class, double[].class,
        byte[].class, short[].class, int[].class, long[].class};
    private static final int FIRST_ARRAY = 4;

    final ResolvedJavaMethod method;
    final byte[] code;

    private final HotSpotConstantPool pool;
    private final Link[] links;

    private Linker(ResolvedJavaMethod method) {
        Hierarchy.link(Graal.holder(method));
        this.method = method;
        code = method.getCode().clone();
        pool = (HotSpotConstantPool) method.getConstantPool();
        links = new Link[code.length];
    }

    static Linker of(ResolvedJavaMethod method) {
        return ALL.computeIfAbsent(method, Linker::new);
    }

    /** Whether instructions with this opcode have a link. */
    static boolean isLinked(int opcode) {
        return opcode >= Bytecodes.LDC && opcode <= Bytecodes.LDC2_W
                || opcode >= Bytecodes.GETSTATIC && opcode <= Bytecodes.NEW || opcode == Bytecodes.ANEWARRAY
                || opcode == Bytecodes.CHECKCAST || opcode == Bytecodes.INSTANCEOF
                || opcode == Bytecodes.MULTIANEWARRAY;
    }

    Link at(int bci) {
        if (links[bci] == null) {
            try {
                links[bci] = link(bci);
            } catch (LinkageError error) {
                links[bci] = Link.Failure.of(error);
            }
        }
        return links[bci];
    }

    /** The class that a {@code newarray} or {@code anewarray} makes, or null if that is missing. */
    Class<?> arrayAt(BytecodeStream stream) {
        if (stream.currentBC() == Bytecodes.NEWARRAY) {
            return ARRAYS[stream.readLocalIndex() - FIRST_ARRAY];
        }
        Link link = at(stream.currentBCI());
        return link instanceof Link.Type ? BuildHeap.arrayOf(((Link.Type) link).type) : null;
    }

    /** Loads the class at an index of the constant pool. */
    Class<?> typeAt(int index, int opcode) {
        pool.loadReferencedType(index, opcode, false);
        return Graal.mirror((ResolvedJavaType) pool.lookupType(index, opcode));
    }

    private Link link(int bci) {
        BytecodeStream stream = new BytecodeStream(code);
        stream.setBCI(bci);
        int opcode = stream.currentBC();
        if (opcode == Bytecodes.INVOKEDYNAMIC) {
            return CallSites.link(method, bci);
        }
        int index = stream.readCPI();
        if (opcode <= Bytecodes.INVOKEINTERFACE) {
            pool.loadReferencedType(index, opcode, false);
            return opcode <= Bytecodes.LDC2_W ? constant(index)
                    : opcode <= Bytecodes.PUTFIELD ? access(index, opcode) : call(index, opcode, bci);
        }
        Class<?> type = typeAt(index, opcode);
        if (opcode != Bytecodes.NEW) {
            return new Link.Type(type, false);
        }
        Hierarchy.link(type);
        // Its initialiser need not be in the image, since the constructor comes next and fails.
        return new Link.Type(type, !Subset.excludes(type));
    }

    private Link constant(int index) {
        try {
            Object constant = pool.lookupConstant(index);
            if (constant instanceof ResolvedJavaType) {
                return new Link.Constant(Literals.mirror(Graal.mirror((ResolvedJavaType) constant)), null);
            } else if (((JavaConstant) constant).getJavaKind().isPrimitive()) {
                return new Link.Constant((JavaConstant) constant, null);
            } else if (Graal.hostObject((JavaConstant) constant) instanceof String) {
                OptionalParts.noteText(method, (String) Graal.hostObject((JavaConstant) constant));
                return new Link.Constant(Literals.string((String) Graal.hostObject((JavaConstant) constant)), null);
            }
        } catch (JVMCIError dynamicConstant) {
            // It needs a method handle too.
        }
        return Link.Failure.outside("a constant that needs method handles is outside the subset");
    }

    private Link access(int index, int opcode) {
        JavaField named = pool.lookupField(index, method, opcode);
        if (!(named instanceof ResolvedJavaField)) {
            throw new NoSuchFieldError(named.format("the field %H.%n is missing, or out of reach"));
        }
        ImageField declared = ImageField.of((ResolvedJavaField) named);
        OptionalParts.noteMember(method, declared.holder, declared.getName());
        ImageField field = Bindings.resolve(declared);
        if (field.isStatic() && Subset.excludes(field.holder)) {
            return Link.Failure.outside(Subset.objection(field));
        } else if (field.isStatic()) {
            Hierarchy.link(field.holder);
        }
        return new Link.Access(field, opcode == Bytecodes.PUTSTATIC || opcode == Bytecodes.PUTFIELD);
    }

    private Link call(int index, int opcode, int bci) {
        Class<?> referenced = Graal.mirror((ResolvedJavaType) pool.lookupReferencedType(index, opcode));
        boolean isOwn = Graal.isOwn(method);
        if (opcode == Bytecodes.INVOKEVIRTUAL && (referenced == VarHandle.class || referenced == MethodHandle.class)) {
            MethodInsnNode site = (MethodInsnNode) ClassFiles.instruction(method, bci);
            return referenced == VarHandle.class && !isOwn
                    ? new Link.HandleCall(site.name, Graal.META.parseMethodDescriptor(site.desc))
                    : Link.Failure.outside(Subset.objection(referenced, site.name));
        }
        Hierarchy.link(referenced);
        JavaMethod found = pool.lookupMethod(index, opcode);
        if (!(found instanceof ResolvedJavaMethod)) {
            throw new NoSuchMethodError(found.format("the method %H.%n(%p) is missing, or out of reach")
                    + (referenced.getModule().isNamed() ? ": an image has the API of Java 11 and no newer" : ""));
        }
        ResolvedJavaMethod named = (ResolvedJavaMethod) found;
        OptionalParts.noteMember(method, Graal.holder(named), named.getName());
        Link special = Bindings.linkOf(named, Graal.holder(method));
        if (special != null) {
            return special;
        }
        String objection = isOwn || !Subset.needsExcludedObject(named) ? Subset.objection(named, isOwn) : null;
        if (objection != null) {
            return Link.Failure.outside(objection);
        }
        // Graal needs these, though a JVM would wait for an object of them.
        for (JavaType parameter : named.toParameterTypes()) {
            parameter.resolve(named.getDeclaringClass());
        }
        named.getSignature().getReturnType(null).resolve(named.getDeclaringClass());
        boolean isBound = opcode == Bytecodes.INVOKESTATIC || opcode == Bytecodes.INVOKESPECIAL
                || named.canBeStaticallyBound() || Hierarchy.isEffectivelyFinal(named);
        if (isBound && named.isAbstract()) {
            return new Link.Failure("abstractMethod", named.format("%H.%n is abstract"));
        }
        return new Link.Call(isBound ? Bindings.resolve(named) : named, !isBound, !named.isStatic());
    }
}
