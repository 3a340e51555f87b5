import java.math.BigInteger;
import java.util.Arrays;

public class BigTable {
    public static void main(String[] args) throws Exception {
        String[] fields = new String(System.in.readAllBytes()).trim().split(",");
        BigInteger[] row = new BigInteger[Integer.parseInt(fields[1])];
        Arrays.fill(row, BigInteger.ONE);
        for (int left = Integer.parseInt(fields[0]); left > 1; left--)
            for (int column = 1; column < row.length; column++) row[column] = row[column].add(row[column - 1]);
        System.out.println(row[row.length - 1]);
    }
}
