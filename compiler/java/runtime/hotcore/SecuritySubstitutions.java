package hotcore;

import java.security.AccessControlContext;
import java.security.Permission;
import java.security.PrivilegedAction;
import java.security.SecureRandom;
import java.security.SecureRandomSpi;
import java.util.Properties;

/** What libraries use of {@code java.security} without asking for a provider. */
final class SecuritySubstitutions {
    private static final String SECURITY = "java.security.Security";
    private static final String RANDOM = "java.security.SecureRandom";

    /** An image has no file of security properties, so it starts with none. */
    private static final class Current {
        static final Properties PROPERTIES = new Properties();
    }

    private SecuritySubstitutions() {}

    @Alias(RANDOM) private static native void secureRandomSpi(SecureRandom self, SecureRandomSpi source);

    @Substitute(SECURITY)
    static String getProperty(String key) {
        String value = Current.PROPERTIES.getProperty(key);
        return value == null ? null : value.trim();
    }

    @Substitute(SECURITY)
    static void setProperty(String key, String value) {
        Current.PROPERTIES.setProperty(key, value);
    }

    @Substitute(RANDOM)
    static void getDefaultPRNG(SecureRandom self, boolean isSeeded, byte[] seed) {
        secureRandomSpi(self, new HostSecrets());
    }

    @Substitute("java.security.AccessController")
    static Object doPrivileged(PrivilegedAction<?> action, AccessControlContext context, Permission[] limits) {
        return action.run();
    }
}
