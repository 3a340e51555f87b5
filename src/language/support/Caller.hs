{-# LANGUAGE ExtendedDefaultRules #-}

-- | Settles the types that an answer leaves open, in a module apart so that the answer gains no extension.
module Main (main) where

import Answer (underpar'answer, underpar'remark)
import Call (call)
import System.IO (hPutStr, stderr)

default (Integer, Double, [])

main :: IO ()
main = hPutStr stderr underpar'remark >> call (underpar'answer ())
