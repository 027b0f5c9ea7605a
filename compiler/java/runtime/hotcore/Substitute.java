package hotcore;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks an entry of {@link Substitutions}. It replaces the method of its own name and parameters,
 * with any receiver first. {@code Object} stands for a class that cannot be named here.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@interface Substitute {
    /** The classes whose method is replaced. */
    String[] value();
}
