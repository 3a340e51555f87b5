# frozen_string_literal: true

# Calls the function that an answer ends with. The answer shares the top level, so nothing is named there.
Class.new do
  def run(path)
    arguments = $stdin.read.split.map { |line| argument(line) }
    # The answer may close or replace its stdout.
    stdout = $stdout
    output = stdout.dup.binmode
    # A lazy value may print as it is read, so all of it is read before the marker is written.
    text = lines(function(path).call(*arguments))
    stdout.flush unless stdout.closed?
    output.write("\0returned\0", text)
    output.close
  end

  private

  def argument(line)
    line.start_with?('i') ? line[1..].to_i : [line[1..]].pack('H*').force_encoding('UTF-8')
  end

  def function(path)
    $PROGRAM_NAME = path
    value = TOPLEVEL_BINDING.eval(File.read(path, encoding: 'UTF-8'), path)
    main = TOPLEVEL_BINDING.receiver
    # The value of a `def` is its name.
    return main.method(value) if value.is_a?(Symbol) && main.respond_to?(value, true)
    return value if value.is_a?(Proc) || value.is_a?(Method)

    Kernel.abort('the answer must end with a function: a lambda, a proc or a def')
  end

  def lines(value)
    return '' if value.nil?

    (value.is_a?(Enumerable) ? value.to_a : [value]).map { |item| "#{line(item)}\n" }.join('')
  end

  def line(value)
    case value
    when true then '1'
    when false then '0'
    when Float then decimal(value)
    when Rational then value.to_s.delete_suffix('/1')
    when Enumerable then value.to_a.map { |item| line(item) }.join(' ')
    else value.to_s.b
    end
  end

  def decimal(number)
    return 'nan' if number.nan?
    return "-#{decimal(-number)}" if number.negative?
    return 'inf' if number.infinite?
    return number.to_i.to_s if number == number.to_i

    digits, exponent = number.to_s.split('e')
    exponent ? "0.#{'0' * (-exponent.to_i - 1)}#{digits.delete_suffix('.0').delete('.')}" : digits
  end
end.new.run(ARGV.shift)
