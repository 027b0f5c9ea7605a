package hotcore;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.security.PrivilegedAction;
import java.util.List;

/** The JDK's table of currencies, without the changes that a file of the machine's could make. */
final class CurrencySubstitutions {
    private static final String CURRENCY = "java.util.Currency";
    /** A magic number and two versions. */
    private static final int HEADER_BYTES = 3 * Integer.BYTES;
    private static final int COUNTRY_CODES = 26 * 26;

    private CurrencySubstitutions() {}

    @Alias(CURRENCY) private static native int[] readIntArray(DataInputStream in, int count);
    @Alias(CURRENCY) private static native List<?> readSpecialCases(DataInputStream in, int count);
    @Alias(CURRENCY) private static native List<?> readOtherCurrencies(DataInputStream in, int count);
    @Alias(CURRENCY) private static native void mainTable(int[] table);
    @Alias(CURRENCY) private static native void specialCasesList(List<?> cases);
    @Alias(CURRENCY) private static native void otherCurrenciesList(List<?> others);

    @Substitute(value = "java.security.AccessController", method = "doPrivileged", within = CURRENCY)
    static Object load(PrivilegedAction<?> fromFiles) throws IOException {
        byte[] table = JdkData.resource("java.base", "/java/util/currency.data");
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(table));
        in.skipBytes(HEADER_BYTES);
        mainTable(readIntArray(in, COUNTRY_CODES));
        specialCasesList(readSpecialCases(in, in.readInt()));
        otherCurrenciesList(readOtherCurrencies(in, in.readInt()));
        return null;
    }
}
