package hotcore;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a static native method as a way to a private member of the JDK, with any receiver first.
 *
 * <p>It calls the method or constructor that takes its parameters: the original, if that is static or a
 * constructor. If there is none, it loads the field, or stores to it if it returns nothing.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@interface Alias {
    /** The class that declares the member. */
    String value();

    /** The member's name, if it differs from this method's. */
    String member() default "";
}
