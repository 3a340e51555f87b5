{-# LANGUAGE FlexibleInstances #-}
{-# LANGUAGE TypeFamilies #-}
{-# LANGUAGE UndecidableInstances #-}

-- | Calls a function of any arity, and writes what it returns.
module Call (call) where

import Control.Exception (evaluate)
import Data.Char (chr, digitToInt)
import Data.Ratio (Ratio, denominator, numerator)
import Foreign.C.String (castCharToCChar)
import Foreign.Marshal.Array (withArrayLen)
import GHC.Foreign (peekCStringLen)
import Numeric (showFFloat)
import System.Exit (die)
import System.IO (hSetEncoding, stdout, utf8)

data Field = Number Integer | Text String

data Value = None | Atom String | List [Value]

call :: Callable f => f -> IO ()
call function = do
  hSetEncoding stdout utf8
  fields <- mapM field . lines =<< getContents
  value <- evaluate =<< apply function fields
  putStr ("\0returned\0" ++ unlines (map line (items value)))

field :: String -> IO Field
field ('i' : digits) = pure (Number (read digits))
field text = withArrayLen (bytes (drop 1 text)) $ \size start -> Text <$> peekCStringLen utf8 (start, size)
  where
    bytes (high : low : rest) = castCharToCChar (chr (16 * digitToInt high + digitToInt low)) : bytes rest
    bytes _ = []

items :: Value -> [Value]
items None = []
items (List values) = values
items atom = [atom]

line :: Value -> String
line (Atom text) = text
line value = unwords (map line (items value))

class Callable f where
  apply :: f -> [Field] -> IO Value

-- Incoherent, so that a result whose type is still a variable is taken for a value. The 'Show' constraints
-- are there because GHC defaults only a variable that has a standard class.
instance {-# INCOHERENT #-} (Argument a, Show a, Callable r) => Callable (a -> r) where
  apply _ [] = die "the function takes more arguments than the input has fields"
  apply function (first : rest) = either die (\value -> apply (function value) rest) (argument first)

instance {-# INCOHERENT #-} (Result r, Show r) => Callable (IO r) where
  apply action [] = result <$> action
  apply _ _ = tooManyFields

instance (Result r, Show r) => Callable r where
  apply value [] = pure (result value)
  apply _ _ = tooManyFields

tooManyFields :: IO a
tooManyFields = die "the answer must end with a function that takes an argument for each field of the input"

class Argument a where
  argument :: Field -> Either String a

number :: Num a => Field -> Either String a
number (Number value) = Right (fromInteger value)
number (Text text) = Left ("the function takes a number, but the field is " ++ show text)

instance Argument Integer where argument = number

instance Argument Int where argument = number

instance Argument Double where argument = number

instance Argument Float where argument = number

instance Integral a => Argument (Ratio a) where argument = number

instance Argument Char where
  argument (Text [character]) = Right character
  argument _ = Left "the function takes a Char, but the field is not a string of one character"

instance (a ~ Char) => Argument [a] where
  argument (Text text) = Right text
  argument (Number value) = Left ("the function takes a string, but the field is the number " ++ show value)

class Result r where
  result :: r -> Value

  -- | Tells a string from other lists, as 'showList' does.
  results :: [r] -> Value
  results = List . map result

decimal :: RealFloat a => a -> String
decimal value
  | isNaN value = "nan"
  | value < 0 = '-' : decimal (negate value)
  | isInfinite value = "inf"
  | value == fromInteger whole = show whole
  | otherwise = showFFloat Nothing value ""
  where
    whole = truncate value

instance Result () where result () = None

instance Result Bool where result = result . fromEnum

instance Result Int where result = Atom . show

instance Result Integer where result = Atom . show

instance Result Double where result = Atom . decimal

instance Result Float where result = Atom . decimal

instance (Integral a, Show a) => Result (Ratio a) where
  result ratio = Atom (show (numerator ratio) ++ concat ['/' : show (denominator ratio) | denominator ratio /= 1])

instance Result Char where
  result character = Atom [character]
  results = Atom

instance Result a => Result [a] where result = results

instance Result a => Result (Maybe a) where result = maybe None result

instance (Result a, Result b) => Result (a, b) where
  result (a, b) = List [result a, result b]

instance (Result a, Result b, Result c) => Result (a, b, c) where
  result (a, b, c) = List [result a, result b, result c]

instance (Result a, Result b, Result c, Result d) => Result (a, b, c, d) where
  result (a, b, c, d) = List [result a, result b, result c, result d]
