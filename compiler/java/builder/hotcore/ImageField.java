package hotcore;

import java.lang.annotation.Annotation;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jdk.vm.ci.meta.JavaConstant;
import jdk.vm.ci.meta.JavaKind;
import jdk.vm.ci.meta.JavaType;
import jdk.vm.ci.meta.ResolvedJavaField;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import jdk.vm.ci.meta.ResolvedJavaType;

/** A field as an image has it, one object for each. {@code Class} gains a field for each of {@link ClassFacts}. */
final class ImageField implements ResolvedJavaField {
    private static final Map<Class<?>, List<ImageField>> DECLARED = new HashMap<>();
    private static final Map<Class<?>, Integer> COUNTS = new HashMap<>();

    final Class<?> holder;
    final JavaKind kind;
    /** Its place in an {@link ImageObject}. */
    final int index;
    /** Whether it is of one of the {@link CheckedClasses}. */
    final boolean isChecked;

    /** Null for a fact about a class. */
    private final ResolvedJavaField declared;
    private final String name;
    private final int modifiers;
    private JavaType type;
    /** Holds the value of a static field. */
    private ImageObject cell;

    private ImageField(Class<?> holder, ResolvedJavaField declared, String name, JavaType type, int index) {
        this.holder = holder;
        this.declared = declared;
        this.name = name;
        this.type = type;
        this.index = index;
        kind = type.getJavaKind();
        modifiers = declared == null ? Modifier.PRIVATE | Modifier.FINAL : declared.getModifiers();
        isChecked = Modifier.isStatic(modifiers) ? CheckedClasses.hidesState(holder, name)
                : CheckedClasses.isImmutable(holder, name);
    }

    static ImageField of(ResolvedJavaField field) {
        return declaredBy(Graal.mirror(field.getDeclaringClass())).stream()
                .filter(candidate -> field.equals(candidate.declared)).findAny().orElseThrow();
    }

    static ImageField named(Class<?> holder, String name) {
        return declaredBy(holder).stream().filter(field -> field.name.equals(name)).findFirst()
                .orElseThrow(() -> new NoSuchFieldError(holder.getName() + " has no field " + name));
    }

    /** The static and instance fields that the class itself declares. */
    static List<ImageField> declaredBy(Class<?> holder) {
        if (!DECLARED.containsKey(holder)) {
            List<ImageField> fields = new ArrayList<>();
            int count = holder.getSuperclass() == null ? 0 : countOf(holder.getSuperclass());
            if (holder == Class.class) {
                ResolvedJavaMethod[] facts = Graal.type(ClassFacts.class).getDeclaredMethods();
                Arrays.sort(facts, Comparator.comparing(ResolvedJavaMethod::getName));
                for (ResolvedJavaMethod fact : facts) {
                    JavaType type = fact.getSignature().getReturnType(null);
                    fields.add(new ImageField(holder, null, fact.getName(), type, -1));
                }
            }
            for (ResolvedJavaField field : Graal.type(holder).getInstanceFields(false)) {
                if (!field.isInternal()) {
                    fields.add(new ImageField(holder, field, field.getName(), field.getType(), count++));
                }
            }
            for (ResolvedJavaField field : Graal.type(holder).getStaticFields()) {
                fields.add(new ImageField(holder, field, field.getName(), field.getType(), 0));
            }
            DECLARED.put(holder, fields);
            COUNTS.put(holder, count);
        }
        return DECLARED.get(holder);
    }

    /** How many fields an instance has. */
    static int countOf(Class<?> type) {
        declaredBy(type);
        return COUNTS.get(type);
    }

    boolean isFact() {
        return declared == null;
    }

    /** The object that holds a static field's value. */
    ImageObject cell() {
        if (cell == null) {
            cell = ImageObject.cell(holder);
            // No code of the JDK's reads a constant's field, since javac puts the value in its place.
            if (!Graal.isJdk(holder) && (kind.isPrimitive() || descriptor().equals("Ljava/lang/String;"))) {
                ClassFiles.of(holder).fields.stream().filter(field -> field.name.equals(name) && field.value != null)
                        .forEach(field -> cell.set(0, HostObjects.constant(field.value)));
            }
        }
        return cell;
    }

    /** Gives a static field the value that it has before its class is initialised. */
    void reset() {
        cell = null;
    }

    /** {@code object} is null for a static field. */
    JavaConstant read(ImageObject object) {
        return isFact() ? Mirrors.fact(object.mirrored, name) : (object == null ? cell() : object).get(index, kind);
    }

    String descriptor() {
        return type.getName();
    }

    @Override
    public JavaType getType() {
        if (!(type instanceof ResolvedJavaType)) {
            try {
                type = type.resolve(Graal.type(isFact() ? ClassFacts.class : holder));
            } catch (LinkageError missing) {
                // The field can only be null.
            }
        }
        return type;
    }

    @Override
    public JavaKind getJavaKind() {
        return kind;
    }

    @Override
    public String getName() {
        return name;
    }

    @Override
    public int getModifiers() {
        return modifiers;
    }

    /** In the JVM that runs the build. */
    @Override
    public int getOffset() {
        return declared.getOffset();
    }

    @Override
    public boolean isInternal() {
        return false;
    }

    @Override
    public boolean isSynthetic() {
        return declared != null && declared.isSynthetic();
    }

    @Override
    public ResolvedJavaType getDeclaringClass() {
        return Graal.type(holder);
    }

    @Override
    public <T extends Annotation> T getAnnotation(Class<T> annotation) {
        return null;
    }

    @Override
    public Annotation[] getAnnotations() {
        return new Annotation[0];
    }

    @Override
    public Annotation[] getDeclaredAnnotations() {
        return getAnnotations();
    }
}
